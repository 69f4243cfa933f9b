// The answer while it is written. It is no live region: a screen reader gets the finished one.

import { element } from "../dom.js";
import { drawMarkdown } from "./markdown.js";

const LEAST_PAUSE_MILLISECONDS = 40;
// The whole text is parsed each time, so a long one is drawn less often.
const PAUSE_FOR_EACH_DRAWING = 4;

export class Draft {
  #text = "";
  #timer = null;
  #pause = LEAST_PAUSE_MILLISECONDS;
  node = element("div.draft.markdown");

  add(text) {
    this.#text += text;
    this.#drawSoon();
  }

  /** It shows after a moment, so a text that is told again at once does not flicker. */
  reset() {
    this.#text = "";
    this.#drawSoon();
  }

  clear() {
    this.#text = "";
    this.#draw();
  }

  #drawSoon() {
    this.#timer ??= setTimeout(() => this.#draw(), this.#pause);
  }

  #draw() {
    clearTimeout(this.#timer);
    this.#timer = null;
    const start = performance.now();
    drawMarkdown(this.node, this.#text);
    const spent = performance.now() - start;
    this.#pause = Math.max(LEAST_PAUSE_MILLISECONDS, spent * PAUSE_FOR_EACH_DRAWING);
  }
}
