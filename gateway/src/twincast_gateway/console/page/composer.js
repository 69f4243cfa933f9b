// Where an input is typed: a message, or for JSON a form and an editor.

import { Attachments, encoded } from "./attachments.js";
import { button, codeBlock, configured, element, notice } from "./dom.js";
import { field, jsonOf } from "./fields.js";

export class Composer {
  #send;
  #notice = notice();
  #submit;
  #entry;
  #attachments = null;
  #isHeld = false;
  #isSending = false;

  /** `send(text, files)` starts a run, or throws. */
  constructor(workflow, send) {
    this.#send = send;
    this.#submit = element("button.primary", workflow.schema ? "Run" : "Send");
    if (workflow.files) this.#attachments = new Attachments(workflow.files, this.#notice);
    const buttons = [this.#attachments?.button, this.#submit];
    this.#entry = (workflow.schema ? jsonEntry : messageEntry)(workflow, buttons);
    this.node = element("form.composer", this.#notice, this.#attachments?.node, this.#entry.node);
    this.#attachments?.receiveFrom(this.node);
    this.node.onkeydown = sendOnEnter;
    this.node.onsubmit = (event) => {
      event.preventDefault();
      if (!this.#isHeld && !this.#isSending) this.#deliver();
    };
  }

  focus() {
    this.node.querySelector(":is(textarea, select):enabled").focus();
  }

  /** The next message can be typed meanwhile. */
  hold(isHeld) {
    this.#isHeld = isHeld;
    this.#submit.ariaDisabled = String(isHeld);
  }

  /** What the gateway refuses stays where it was typed. */
  async #deliver() {
    const text = this.#entry.read();
    const files = this.#attachments?.files ?? [];
    if (text.trim() === "" && files.length === 0) return;
    this.#isSending = true;
    this.#notice.textContent = "";
    try {
      await this.#send(text, await Promise.all(files.map(encoded)));
      if (this.#entry.sent) {
        this.#entry.sent(text);
        this.#attachments?.remove(files);
      }
    } catch (error) {
      this.#notice.textContent = error.message;
    }
    this.#isSending = false;
  }
}

function sendOnEnter(event) {
  // While Hangul is composed, Enter only ends the syllable. Safari tells that by the code alone.
  if (event.key !== "Enter" || event.isComposing || event.keyCode === 229) return;
  const isPlain = event.target.matches("textarea:not(.editor)") && !event.shiftKey;
  if (!isPlain && !event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  event.currentTarget.requestSubmit();
}

function messageEntry({ name }, buttons) {
  const label = `Message to ${name}`;
  const box = configured(element("textarea"), { rows: 1, placeholder: label, ariaLabel: label });
  return {
    node: element("div.box.message", box, ...buttons),
    read: () => box.value,
    sent(text) {
      if (box.value.startsWith(text)) box.value = box.value.slice(text.length);
    },
  };
}

/** It is not emptied after a run, because the next input is usually a variation. */
function jsonEntry(workflow, buttons) {
  const fields = workflow.fields.map(field);
  const form = element("fieldset.fields", ...fields.map(({ node }) => node));
  const editor = element("textarea.editor");
  configured(editor, { ariaLabel: "Input as JSON", placeholder: "JSON", spellcheck: false });
  const toggle = button("button.quiet", "Edit as JSON", () => {
    if (editor.hidden && editor.value === editor.defaultValue) {
      editor.defaultValue = jsonOf(fields);
      editor.value = editor.defaultValue;
    }
    useEditor(editor.hidden);
    (editor.hidden ? toggle : editor).focus();
  });

  function useEditor(isUsed) {
    configured(form, { hidden: isUsed, disabled: isUsed });
    configured(editor, { hidden: !isUsed, disabled: !isUsed });
    toggle.ariaPressed = String(isUsed);
  }

  useEditor(fields.length === 0);
  const schema = element("details", element("summary", "Schema"), codeBlock(workflow.schema));
  const actions = element("div.actions", schema, fields.length > 0 && toggle, ...buttons);
  return {
    node: element("div.box", form, editor, actions),
    read: () => (editor.hidden ? jsonOf(fields) : editor.value),
  };
}
