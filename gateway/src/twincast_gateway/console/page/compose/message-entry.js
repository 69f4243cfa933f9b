// A text input.

import { configured, element } from "../dom.js";
import { faultInWords } from "../form/faults.js";
import { words } from "../words/index.js";

export class MessageEntry {
  #unsent;
  #notice;
  #box;

  constructor({ name }, unsent, buttons, notice) {
    this.#unsent = unsent;
    this.#notice = notice;
    const label = words.messageTo(name);
    this.#box = configured(element("textarea"), { rows: 1, placeholder: label, ariaLabel: label });
    this.#box.value = unsent.load().text ?? "";
    this.#box.oninput = () => unsent.save({ text: this.#box.value });
    this.node = element(
      "div.entry-parts",
      notice,
      element("div.box.message", this.#box, ...buttons),
    );
  }

  read() {
    return this.#box.value;
  }

  /** What was typed while the message was on its way stays. */
  clear(sent) {
    if (this.#box.value.startsWith(sent)) this.#box.value = this.#box.value.slice(sent.length);
    if (this.#box.isConnected || this.#unsent.load().text === sent) {
      this.#unsent.save({ text: this.#box.value });
    }
  }

  showFaults(faults) {
    this.#notice.textContent = faults.map(faultInWords).join("\n");
  }
}
