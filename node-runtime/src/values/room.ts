/**
 * A bound on the text that one value may be made into.
 *
 * A template that puts a long text into each item of a long list could fill any memory.
 */

import { length } from "./text.ts";
import { TooCostly } from "./work.ts";

const MOST_CHARACTERS = 128 * 1024 * 1024;

export class Room {
  #left = MOST_CHARACTERS;

  /** Counts the text, and gives it back. */
  take(text: string): string {
    this.#left -= length(text);
    if (this.#left < 0) {
      throw new TooCostly(
        "value_too_large",
        `A value has more than ${MOST_CHARACTERS} characters. Select less of a reply, or ` +
          "do not repeat a long text for each item.",
      );
    }
    return text;
  }
}
