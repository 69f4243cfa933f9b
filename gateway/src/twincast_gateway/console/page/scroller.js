// Keeps the end of the latest turn in view while it grows, unless the reader has gone elsewhere.

import { configured, element } from "./dom.js";
import { words } from "./words/index.js";

// Enough to show that a form follows.
const BEYOND_PIXELS = 96;
const NEAR_PIXELS = 80;

export class Scroller {
  #turns;
  #isFollowing = true;
  #revealed = null;
  #lastTop = 0;

  constructor(turns, ...above) {
    this.#turns = turns;
    this.node = element("div.transcript", ...above, turns);
    configured(this.node, { role: "group", ariaLabel: words.conversation, tabIndex: 0 });
    this.node.onscroll = () => this.#noteScroll();
    for (const type of ["wheel", "touchmove", "keydown", "click"]) {
      this.node.addEventListener(type, (event) => this.#noteReader(event), { passive: true });
    }
    new ResizeObserver(() => this.#keepInView()).observe(turns);
  }

  follow(turn) {
    this.#isFollowing = true;
    this.#revealed = null;
    turn.scrollIntoView({ block: "nearest" });
  }

  /** The turns around it have yet to load, so it is held in view until the reader moves. */
  reveal(turn) {
    this.#revealed = turn;
    turn.focus({ preventScroll: true });
    this.#keepInView();
  }

  holdStill() {
    this.#isFollowing = false;
  }

  #noteReader({ target }) {
    if (this.#revealed || target.closest("summary")) this.holdStill();
    this.#revealed = null;
  }

  #noteScroll() {
    if (this.#hiddenPixels() < NEAR_PIXELS) this.#isFollowing = true;
    else if (this.node.scrollTop < this.#lastTop) this.holdStill();
    this.#lastTop = this.node.scrollTop;
  }

  #keepInView() {
    if (this.#revealed) this.#revealed.scrollIntoView({ block: "start" });
    else if (this.#isFollowing)
      this.node.scrollTop += Math.max(0, this.#hiddenPixels() + BEYOND_PIXELS);
  }

  #hiddenPixels() {
    return this.#turns.getBoundingClientRect().bottom - this.node.getBoundingClientRect().bottom;
  }
}
