// The answer while it is written. It is no live region: a screen reader gets the finished one.

import { element } from "./dom.js";

export class Draft {
  #text = "";
  #shown = "";
  #isDue = false;
  node = element("p.draft");

  add(text) {
    this.#text += text;
    this.#drawSoon();
  }

  /** It shows at the next frame, so a text that is told again at once does not flicker. */
  reset() {
    this.#text = "";
    this.#drawSoon();
  }

  clear() {
    this.#text = "";
    this.#draw();
  }

  #drawSoon() {
    if (!this.#isDue) requestAnimationFrame(() => this.#draw());
    this.#isDue = true;
  }

  /** Appending keeps what the reader has selected. */
  #draw() {
    const grows = this.#shown !== "" && this.#text.startsWith(this.#shown);
    if (grows) this.node.firstChild.appendData(this.#text.slice(this.#shown.length));
    else this.node.textContent = this.#text;
    this.#shown = this.#text;
    this.#isDue = false;
  }
}
