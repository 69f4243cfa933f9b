/** Writes each effect of a run, and how it ended, to the debug log. */

import { atStep, log } from "../debug.ts";
import type { Deadline, Effect, Fault, Reply, World } from "../protocol/effects.ts";
import { valueAt } from "../values/fields.ts";
import { canonical } from "../values/json.ts";
import type { Work } from "../values/work.ts";

// What a reply says of itself. The rest is the run's content, which stays out of the log.
const SHOWN = [
  "status",
  "media_type",
  "finish",
  "input_tokens",
  "output_tokens",
  "is_error",
  "approved",
];

/** A World that passes effects on to another, and logs them. */
export class LoggedWorld implements World {
  readonly #world: World;

  constructor(world: World) {
    this.#world = world;
  }

  perform(effect: Effect): Promise<Reply> {
    return atStep(effect.step, async () => {
      const started = this.elapsed();
      log(describeEffect(effect));
      const reply = await this.#world.perform(effect);
      log(`after ${Math.round((this.elapsed() - started) * 1000)} ms: ${describeReply(reply)}`);
      return reply;
    });
  }

  async compute(place: string, deadline: Deadline | null, work: Work<void>): Promise<Fault | null> {
    const interruption = await this.#world.compute(place, deadline, work);
    if (interruption) {
      await atStep(place, async () => log(`while computing: ${describeReply(interruption)}`));
    }
    return interruption;
  }

  elapsed(): number {
    return this.#world.elapsed();
  }
}

/** A URL has its variables unresolved and no query, so it holds no secret. */
function describeEffect(effect: Effect): string {
  if (effect.kind === "model" || effect.kind === "http") {
    const parts = effect.request.url.map((part) =>
      typeof part === "string" ? part : `\${${valueAt(part, "name")}}`,
    );
    return `${effect.kind} ${effect.request.method} ${parts.join("").split("?")[0]}`;
  }
  if (effect.kind === "mcp" || effect.kind === "approval") {
    return `${effect.kind} ${effect.request.tool}`;
  }
  if (effect.kind === "host") return `${effect.kind} ${effect.request.function}`;
  if (effect.kind === "code") return `${effect.kind} ${effect.code.language}`;
  return effect.kind;
}

function describeReply(reply: Reply): string {
  if ("fault" in reply) return `fault ${reply.fault}`;
  const shown = SHOWN.filter((name) => name in reply);
  return shown.map((name) => `${name}=${canonical(valueAt(reply, name))}`).join(" ") || "done";
}
