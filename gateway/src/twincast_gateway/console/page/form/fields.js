// A form, made from a schema and a value. What it reads back is that value, until it is edited.

import { button, configured, element, focusFirstControl } from "../dom.js";
import { words } from "../words/index.js";
import { choiceControl, jsonControl, numberControl, textControl } from "./controls.js";
import { shown } from "./exact.js";
import { announce, arrayControl, objectControl, variantsControl } from "./groups.js";
import { canShow, shapeOf } from "./shape.js";

const CONTROLS = {
  string: textControl,
  number: numberControl,
  choice: choiceControl,
  json: jsonControl,
  object: objectControl,
  array: arrayControl,
  variants: variantsControl,
};

let lastId = 0;

/** Without a value, it starts from the schema's defaults. */
export function formFor(schema, value) {
  const place = { label: words.input, isRequired: true, isFresh: true, root: schema, above: [] };
  return new Field(schema, value, place);
}

/**
 * One value: its name, its control, its hints and its fault.
 *
 * A `place` has the `label`, whether it `isRequired`, the `root` schema and the references that
 * were followed `above` it. Defaults are filled in only where it `isFresh`. A control has `node`
 * and `read()`, which gives undefined for no value. A group also has `childAt(step)`.
 */
class Field {
  #id = `field-${++lastId}`;
  #shape;
  #place;
  #control;
  #null = null;
  #fault = configured(element("p.fault"), { id: `${this.#id}-fault` });

  constructor(schema, given, place) {
    const shape = shapeOf(schema, place.root);
    const isFresh = place.isFresh && given === undefined;
    const value = isFresh ? presetOf(shape, place) : given;
    const isNull = value === null && shape.isNullable;
    this.#shape = shape;
    this.#place = { ...place, isFresh, above: [...place.above, ...shape.references] };
    const recurs = shape.references.some((each) => place.above.includes(each));
    const hasValue = !isNull && value !== undefined;
    this.#control = recurs && !hasValue ? this.#opener() : this.#made(hasValue ? value : undefined);
    if (shape.isNullable)
      this.#null = configured(element("input"), { type: "checkbox", checked: isNull });
    this.node = this.#framed();
  }

  read() {
    if (this.#null?.checked) return null;
    const value = this.#control.read();
    return value === undefined && this.#null && this.#place.isRequired ? null : value;
  }

  /** The field of that member, or else of the nearest one that holds it. */
  fieldAt([step, ...rest]) {
    const child = step === undefined ? null : this.#control.childAt?.(step);
    return child ? child.fieldAt(rest) : this;
  }

  showFault(text) {
    this.#fault.append(element("span", text));
    if (!this.#control.childAt) this.#control.node.ariaInvalid = "true";
  }

  clearFaults() {
    for (const fault of this.node.querySelectorAll(".fault")) fault.replaceChildren();
    for (const control of this.node.querySelectorAll("[aria-invalid]")) control.ariaInvalid = null;
  }

  /** A value that the schema's control cannot show is shown as JSON, and so is never lost. */
  #made(value) {
    const fits = value === undefined || canShow(this.#shape, value, this.#place.root);
    const child = (schema, member, more) => new Field(schema, member, { ...this.#place, ...more });
    const place = { ...this.#place, child, field: this };
    return CONTROLS[fits ? this.#shape.kind : "json"](this.#shape, value, place);
  }

  /** A schema that contains itself is opened one level at a time. */
  #opener() {
    const open = button("button", words.add, () => {
      this.#place = { ...this.#place, isFresh: true };
      this.#control = this.#made(undefined);
      open.replaceWith(this.#control.node);
      announce(this.#control.node);
      focusFirstControl(this.#control.node);
    });
    return { node: open, read: () => undefined, childAt: () => null };
  }

  #framed() {
    const { node, childAt } = this.#control;
    const { title, description } = this.#shape;
    const { label, isRequired, keepsLabel } = this.#place;
    const name = [
      (!keepsLabel && title) || label,
      !isRequired && element("span.soft", ` ${words.optional}`),
    ];
    const hints = [description, ...boundsOf(this.#shape)].filter(Boolean).join(" · ");
    const hint = configured(element("small", hints), { id: `${this.#id}-hint` });
    const none = this.#null && element("label.null", this.#null, words.noValue);
    const frame = childAt
      ? element("fieldset.field.group", element("legend", ...name), hint, this.#fault, node, none)
      : element(
          "div.field",
          configured(element("label", ...name), { htmlFor: this.#id }),
          node,
          this.#fault,
          hint,
          none,
        );
    (childAt ? frame : node).setAttribute("aria-describedby", `${this.#fault.id} ${hint.id}`);
    if (!childAt) configured(node, { id: this.#id, ariaRequired: String(isRequired) });
    frame.addEventListener("input", ({ target }) => this.#noteEdit(target));
    return frame;
  }

  #noteEdit(target) {
    if (this.#null && target !== this.#null) this.#null.checked = false;
    this.#fault.replaceChildren();
    this.#control.node.ariaInvalid = null;
  }
}

function presetOf({ default: preset, choices }, { isRequired }) {
  if (preset !== undefined) return preset;
  return isRequired && choices?.length === 1 ? choices[0].value : undefined;
}

function boundsOf(shape) {
  return Object.entries(words.bounds)
    .filter(([keyword]) => keyword in shape)
    .map(([keyword, inWords]) => inWords(shown(shape[keyword])));
}
