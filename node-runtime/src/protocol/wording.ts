/** Fills in the sentences that the snapshot holds. */

import type { Bounds, Spec, TextTemplate } from "../spec/index.ts";
import type { JsonObject } from "../values/json.ts";
import type { SchemaError } from "../values/schema.ts";
import { render } from "../values/template.ts";
import { cut, length } from "../values/text.ts";
import type { Fault } from "./effects.ts";

/** Words messages from the snapshot's sentences, so that both engines say the same. */
export class Wording {
  readonly #sentences: Spec["wording"];
  readonly #bounds: Bounds;

  constructor(spec: Spec) {
    this.#sentences = spec.wording;
    this.#bounds = spec.bounds;
  }

  say(key: string, facts: JsonObject = {}): string {
    return render(this.#sentences[key] as TextTemplate, facts);
  }

  fault(fault: Fault): string {
    const limit = this.#bounds.shown_error_characters;
    const facts = Object.entries(fault.detail).map(([name, fact]) => [
      name,
      typeof fact === "string" ? this.shortened(fact, limit) : fact,
    ]);
    const general = `fault.${fault.fault}`;
    const { cause } = fault.detail;
    // An older snapshot has no sentence for the cause, and an edited journal may hold any code.
    const keys = typeof cause === "string" ? [`${general}.${cause}`, general] : [general];
    const key = keys.find((each) => each in this.#sentences) ?? "fault.internal";
    return this.say(key, Object.fromEntries(facts));
  }

  schemaErrors(errors: SchemaError[]): string {
    const limit = this.#bounds.shown_schema_errors;
    const lines = errors.slice(0, limit).map((error) => this.#schemaError(error));
    if (errors.length > limit)
      lines.push(this.say("schema.more", { count: errors.length - limit }));
    return lines.join("\n");
  }

  shortened(text: string, limit: number): string {
    if (length(text) <= limit) return text;
    return this.say("tool.cut", { text: cut(text, limit), length: length(text) });
  }

  #schemaError(error: SchemaError): string {
    const key = `schema.${error.keyword}`;
    const problem = this.say(key, { detail: error.detail, expected: error.expected });
    const place = error.path ? "schema.at_path" : "schema.at_root";
    return this.say(place, { path: error.path, problem });
  }
}
