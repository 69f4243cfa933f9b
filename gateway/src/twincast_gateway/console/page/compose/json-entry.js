// A JSON input, as a form or in an editor. Only one is shown, and it is made from the other.

import { button, codeBlock, configured, element, focusFirstControl } from "../dom.js";
import { parse } from "../form/exact.js";
import { faultInWords, stepsTo, UnreadableField } from "../form/faults.js";
import { formFor } from "../form/fields.js";
import { words } from "../words/index.js";

export class JsonEntry {
  #schema;
  #unsent;
  #notice;
  #form = null;
  #holder = element("div.form");
  #editor = element("textarea.editor");
  #toggle = button("button.quiet", words.editAsJson, () => this.#switch());
  /** The next input is usually a variation. */
  keepsInput = true;

  constructor(workflow, unsent, buttons, notice) {
    this.#schema = parse(workflow.schema);
    this.#unsent = unsent;
    this.#notice = notice;
    configured(this.#editor, {
      ariaLabel: words.inputAsJson,
      placeholder: "JSON",
      spellcheck: false,
    });
    const schema = element("details", element("summary", words.schema), codeBlock(workflow.schema));
    const actions = element("div.actions", schema, this.#toggle, ...buttons);
    this.node = element("div.box", this.#holder, this.#editor, notice, actions);
    this.node.oninput = () => this.#save();
    const { text = "", isEditor = false } = unsent.load();
    if (isEditor || !this.#showForm(text)) this.#showEditor(text);
  }

  /** The JSON, or null after saying which field holds none. */
  read(indent = 0) {
    if (this.#form === null) return this.#editor.value;
    this.#form.clearFaults();
    try {
      return JSON.stringify(this.#form.read(), null, indent) ?? "";
    } catch (error) {
      if (!(error instanceof UnreadableField)) throw error;
      error.field.showFault(error.message);
      this.#pointAtFaults();
      return null;
    }
  }

  askForInput() {
    this.showFaults([{ path: "", keyword: "required", detail: "", expected: "null" }]);
  }

  showFaults(faults) {
    if (this.#form === null) {
      const lines = faults.map((fault) => [stepsTo(fault).join(" › "), faultInWords(fault)]);
      this.#notice.textContent = lines.map((parts) => parts.filter(Boolean).join(": ")).join("\n");
      return;
    }
    for (const fault of faults) this.#form.fieldAt(stepsTo(fault)).showFault(faultInWords(fault));
    this.#pointAtFaults();
  }

  #pointAtFaults() {
    this.#notice.textContent = words.inputFaults;
    focusFirstControl(this.#holder.querySelector(".field:has(> .fault:not(:empty))"));
  }

  #switch() {
    this.#notice.textContent = "";
    const text = this.read(2);
    if (text === null) return;
    if (this.#form !== null) {
      this.#showEditor(text);
      this.#editor.focus();
    } else if (!this.#showForm(text)) {
      this.#notice.textContent = words.editorNotJson;
    }
    this.#save();
  }

  /** False if the text is not JSON. With no text, the form starts from the schema's defaults. */
  #showForm(text) {
    let value;
    try {
      value = text.trim() === "" ? undefined : parse(text);
    } catch {
      return false;
    }
    this.#show(formFor(this.#schema, value));
    return true;
  }

  #showEditor(text) {
    this.#editor.value = text;
    this.#show(null);
  }

  #show(form) {
    this.#form = form;
    this.#holder.replaceChildren(...(form ? [form.node] : []));
    this.#editor.hidden = form !== null;
    this.#toggle.ariaPressed = String(form === null);
  }

  #save() {
    const isEditor = this.#form === null;
    try {
      const text = isEditor ? this.#editor.value : JSON.stringify(this.#form.read());
      this.#unsent.save({ text, isEditor });
    } catch (error) {
      // Until that field holds JSON again, the last whole value is kept.
      if (!(error instanceof UnreadableField)) throw error;
    }
  }
}
