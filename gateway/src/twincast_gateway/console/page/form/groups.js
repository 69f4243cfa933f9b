// The controls that hold other fields. `place.child(schema, value, more)` makes one.

import { button, configured, element, focusFirstControl } from "../dom.js";
import { words } from "../words/index.js";
import { labelOf } from "./controls.js";
import { isSame, typeOf } from "./exact.js";
import { UnreadableField } from "./faults.js";
import { canShow, shapeOf, variantFor, variantName } from "./shape.js";

export function objectControl(shape, value, place) {
  const { properties, required, additionalProperties, patternProperties } = shape;
  const given = new Map(Object.entries(value ?? {}));
  const members = new Map();
  for (const [name, schema] of Object.entries(properties)) {
    const more = { label: name, isRequired: required.includes(name), keepsLabel: false };
    members.set(name, place.child(schema, given.get(name), more));
    given.delete(name);
  }
  const takesOthers =
    given.size > 0 || typeOf(additionalProperties) === "object" || patternProperties;
  const rest = given.size > 0 ? Object.fromEntries(given) : undefined;
  const others =
    takesOthers && place.child(true, rest, { label: words.otherMembers, isRequired: false });
  const node = element("div.fields", ...[...members.values(), others].map((each) => each?.node));

  function entries() {
    const more = others ? others.read() : undefined;
    if (more !== undefined && typeOf(more) !== "object")
      throw new UnreadableField(others, words.fieldNotJson);
    const read = [...members].map(([name, field]) => [name, field.read()]);
    return [...read.filter(([, member]) => member !== undefined), ...Object.entries(more ?? {})];
  }

  // The defaults of its members must not bring in an optional object that nobody has touched.
  const start = entries();
  function read() {
    const now = entries();
    const isLeftOut = now.length === 0 || isSame(now, start);
    const mayBeAbsent = value === undefined && (!place.isRequired || shape.isNullable);
    return isLeftOut && mayBeAbsent ? undefined : Object.fromEntries(now);
  }
  return { node, read, childAt: (name) => members.get(name) ?? others };
}

export function arrayControl(shape, value, place) {
  const item = shapeOf(shape.items, place.root);
  const isSet = (value ?? []).every(
    (each, index) =>
      canShow(item, each, place.root) && value.findIndex((other) => isSame(other, each)) === index,
  );
  const control =
    item.kind === "choice" && isSet ? checkboxes(item, value ?? []) : rows(shape, value, place);
  const mayBeAbsent = value === undefined && !place.isRequired;
  function read() {
    const items = control.read();
    return items.length === 0 && mayBeAbsent ? undefined : items;
  }
  return { ...control, read };
}

/** The items stay in the order in which they were chosen. */
function checkboxes({ choices }, value) {
  let chosen = value;
  const labels = choices.map((choice) => {
    const isOther = (each) => !isSame(each, choice.value);
    const box = configured(element("input"), { type: "checkbox", checked: !value.every(isOther) });
    box.oninput = () => {
      chosen = box.checked ? [...chosen, choice.value] : chosen.filter(isOther);
    };
    return element("label", box, labelOf(choice));
  });
  return { node: element("div.checkboxes", ...labels), read: () => chosen, childAt: () => null };
}

/** An empty row is left out, so `sent` has the rows as a fault counts them. */
function rows({ items }, value, place) {
  const fields = new Set();
  let sent = [];
  let made = 0;
  const list = element("div.rows");
  const add = button("button", words.add, () => {
    focusFirstControl(append(undefined, true));
    announce(add);
  });
  add.ariaLabel = words.addTo(place.label);

  function append(member, isFresh) {
    const label = `${place.label} ${++made}`;
    const field = place.child(items, member, {
      label,
      keepsLabel: true,
      isRequired: true,
      isFresh,
    });
    const remove = button("button.quiet", "×", () => {
      fields.delete(field);
      row.remove();
      add.focus();
      announce(add);
    });
    const row = element(
      "div.row",
      field.node,
      configured(remove, { ariaLabel: words.remove(label) }),
    );
    fields.add(field);
    return list.appendChild(row);
  }

  function read() {
    const filled = [...fields]
      .map((field) => [field, field.read()])
      .filter(([, each]) => each !== undefined);
    sent = filled.map(([field]) => field);
    return filled.map(([, each]) => each);
  }

  for (const member of value ?? []) append(member, false);
  return { node: element("div.list", list, add), read, childAt: (index) => sent[index] };
}

/** What was entered for one variant is still there after a look at another. */
export function variantsControl(shape, value, place) {
  const { variants } = shape;
  const names = variants.map((schema, index) => {
    const type = words.types[shapeOf(schema, place.root).type];
    return variantName(schema, place.root) || type || `${index + 1}`;
  });
  const select = element("select", new Option(""), ...names.map((name) => new Option(name)));
  select.ariaLabel = words.kindOf(place.label);
  const holder = element("div.variant");
  const fields = new Map();
  const chosen = () => fields.get(select.selectedIndex - 1);

  function show(index, member) {
    const more = { label: names[index], keepsLabel: true, isRequired: true, isFresh: true };
    if (index >= 0 && !fields.has(index))
      fields.set(index, place.child(variants[index], member, more));
    select.selectedIndex = index + 1;
    holder.replaceChildren(chosen()?.node ?? "");
  }

  select.oninput = () => show(select.selectedIndex - 1);
  if (value !== undefined) show(variantFor(shape, value, place.root), value);
  const childAt = (step) => chosen() && { fieldAt: (rest) => chosen().fieldAt([step, ...rest]) };
  return { node: element("div.variants", select, holder), read: () => chosen()?.read(), childAt };
}

/** Adding or removing a field changes the value as typing does. */
export function announce(node) {
  node.dispatchEvent(new Event("input", { bubbles: true }));
}
