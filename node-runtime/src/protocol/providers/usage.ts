/** The tokens that a reply has used, under whichever names its server counts them. */

import { countAt } from "../../values/fields.ts";
import { isObject, type Json } from "../../values/json.ts";
import type { Fault, Finish, ModelReply, ToolCall } from "../effects.ts";

const PATHS = {
  prompt: [["prompt_tokens"]],
  input: [["input_tokens"]],
  output: [["completion_tokens"], ["output_tokens"]],
  total: [["total_tokens"]],
  reasoning: [["completion_tokens_details", "reasoning_tokens"]],
  cached: [
    ["prompt_tokens_details", "cached_tokens"],
    ["input_tokens_details", "cached_tokens"],
    ["prompt_cache_hit_tokens"],
    ["cache_read_input_tokens"],
  ],
  cache_write: [
    ["prompt_tokens_details", "cache_write_tokens"],
    ["input_tokens_details", "cache_write_tokens"],
    ["cache_creation_input_tokens"],
  ],
};

/** Running totals. With `isCacheApart`, `input_tokens` leaves out those of the cache. */
export class Usage {
  readonly #isCacheApart: boolean;
  readonly #counts = {
    prompt: 0,
    input: 0,
    output: 0,
    total: 0,
    reasoning: 0,
    cached: 0,
    cache_write: 0,
  };

  constructor(isCacheApart = false) {
    this.#isCacheApart = isCacheApart;
  }

  /** A count that a later event leaves out, or gives as zero, stays as it was. */
  add(usage: Json): void {
    if (!isObject(usage)) return;
    for (const name of Object.keys(PATHS) as (keyof typeof PATHS)[]) {
      let given = 0;
      for (const path of PATHS[name]) given = Math.max(given, countAt(usage, ...path) ?? 0);
      this.#counts[name] = given || this.#counts[name];
      // Kimi finds out at the end that all of the input came from the cache.
      if (name === "cached" && given && countAt(usage, "input_tokens") === 0)
        this.#counts.input = 0;
    }
  }

  reply(text: string, calls: ToolCall[], finish: Finish): ModelReply {
    return { text, calls, finish, ...this.#tokens() } as ModelReply;
  }

  /** A reply that cannot be used is billed all the same. */
  failure(cause: Fault): Fault {
    const tokens = Object.entries(this.#tokens()).filter(([, count]) => count);
    return { ...cause, detail: { ...cause.detail, ...Object.fromEntries(tokens) } };
  }

  /** Thinking is billed as output, though some servers count it apart or only in the total. */
  #tokens(): Record<string, number> {
    const counts = this.#counts;
    const ofCache = this.#isCacheApart ? counts.cached + counts.cache_write : 0;
    const read = counts.prompt || counts.input + ofCache;
    let written = counts.output;
    if (counts.reasoning > written && !counts.total) written += counts.reasoning;
    const tokens: Record<string, number> = {
      input_tokens: read,
      output_tokens: Math.max(written, counts.total - read),
    };
    const cached = Math.min(counts.cached, read);
    if (cached) tokens.cached_tokens = cached;
    const stored = Math.min(counts.cache_write, read - cached);
    if (stored) tokens.cache_write_tokens = stored;
    return tokens;
  }
}
