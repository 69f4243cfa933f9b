/** A pipeline for an application's own tests. It opens no socket and writes no file. */

import { setTimeout } from "node:timers/promises";
import { UsageError } from "../errors.ts";
import type { Sink } from "../journal/journal.ts";
import type { Recording } from "../journal/recording.ts";
import type { ResumeOptions, RunOptions } from "../options.ts";
import { Pipeline } from "../pipeline.ts";
import { fault, type Reply, type Turn } from "../protocol/effects.ts";
import type { Result } from "../protocol/result.ts";
import { inOrder } from "../protocol/steps.ts";
import type { Snapshot } from "../snapshot.ts";
import { hostFunctions, type Spec } from "../spec/index.ts";
import { membersAt, textAt } from "../values/fields.ts";
import { adopt, canonical, fromEntries, isObject, type Json, JsonError } from "../values/json.ts";
import type { Files } from "../world/files.ts";
import type { LiveEffect } from "../world/live.ts";
import type { Backlog } from "../world/outlet.ts";
import type { Conversation, Conversations } from "../world/state/conversations.ts";
import { type Environment, fillPieces } from "../world/variables.ts";
import { play } from "./replies.ts";
import { checkScript, findReply } from "./script.ts";

const UNSCRIPTED = "twincast/unscripted";

/** Each run takes its replies from the start of the script. All else in a run is real. */
export class ScriptedPipeline extends Pipeline {
  /** The body of each request that its runs have made to a model, as JSON. */
  readonly model_requests: Json[];

  constructor(snapshot: Snapshot, given: unknown, interpreters?: string) {
    const [script, lent] = takeScript(given);
    checkLent(snapshot.spec, lent);
    checkScript(snapshot.spec, script);
    const env = madeUpEnv(snapshot.spec, script);
    const player = new Player(script, env);
    const functions = [...hostFunctions(snapshot.spec).keys()];
    const variables = snapshot.spec.variables.map(({ name }) => name);
    const environ = Object.entries(process.env).filter(([name]) => !variables.includes(name));
    super(snapshot, {
      tools: { ...fromEntries(functions.map((name) => [name, notLent])), ...lent },
      env,
      environ: fromEntries(environ),
      conversations: new ConversationsInMemory(),
      interpreters,
      standIn: (effect, files, signal) => player.answer(effect, files, signal),
    });
    this.model_requests = player.modelRequests;
  }

  /** An agent would go on after a call with no reply, and so hide the mistake in the test. */
  override async carryOut(
    recording: Recording,
    sink: Sink,
    options: RunOptions | ResumeOptions,
    backlog: Backlog | null = null,
  ): Promise<Result> {
    const result = await super.carryOut(recording, sink, options, backlog);
    for (const step of inOrder([...recording.entries.keys()])) {
      const reply = recording.entries.get(step)?.reply as Json;
      if ([textAt(reply, "fault"), textAt(reply, "value")].includes(UNSCRIPTED)) {
        throw new UsageError(`The script has no reply for the step ${step}. Add one.`);
      }
    }
    return result;
  }
}

/** Answers effects from a script. A host function that has no reply there is called. */
class Player {
  readonly modelRequests: Json[] = [];
  readonly #script: Json;
  readonly #values: Environment;

  constructor(script: Json, values: Environment) {
    this.#script = script;
    this.#values = values;
  }

  async answer(effect: LiveEffect, files: Files, signal: AbortSignal): Promise<Reply | null> {
    if (effect.kind === "code" || effect.kind === "clock") return null;
    if (effect.kind === "model") {
      const body = fillPieces(effect.request.body ?? [], this.#values, files.contents);
      this.modelRequests.push(JSON.parse(body?.join("") ?? "null"));
    }
    const reply = findReply(this.#script, effect.step);
    if (reply === null) return effect.kind === "host" ? null : fault(UNSCRIPTED);
    if (reply.delay) await setTimeout(Number(reply.delay) * 1000, null, { signal });
    return play(effect, reply, files);
  }
}

class ConversationsInMemory implements Conversations {
  readonly #turns = new Map<string, Map<string, Turn>>();

  async recall(conversation: Conversation, count: number): Promise<Turn[]> {
    return [...(this.#turns.get(canonical(conversation))?.values() ?? [])].slice(-count);
  }

  async remember(conversation: Conversation, runId: string, turn: Turn): Promise<void> {
    const key = canonical(conversation);
    this.#turns.set(key, (this.#turns.get(key) ?? new Map()).set(runId, turn));
  }
}

/** The script as JSON, and apart from it the real functions that stand under `tools`. */
function takeScript(given: unknown): [Json, object] {
  let script = given;
  let lent = {};
  if (isObject(given) && isObject(given.tools)) {
    const tools = Object.entries(given.tools);
    lent = fromEntries(tools.filter(([, entry]) => typeof entry === "function"));
    script = { ...given, tools: fromEntries(tools.filter(([name]) => !Object.hasOwn(lent, name))) };
  }
  try {
    return [adopt(script), lent];
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    throw new UsageError("A script holds only JSON. Give a file's data in base64.");
  }
}

function checkLent(spec: Spec, lent: object): void {
  for (const name of Object.keys(lent)) {
    if (!hostFunctions(spec).has(name)) {
      throw new UsageError(`script.tools has a function for ${name}, which is no host function.`);
    }
  }
}

/** No variable of the workflow comes from the process, so a test needs and sees no key. */
function madeUpEnv(spec: Spec, script: Json): Environment {
  const madeUp = spec.variables.map(({ name, base_url: isUrl, default: usual }) => [
    name,
    usual || (isUrl ? "http://scripted.invalid" : `fake-${name}`),
  ]);
  const env = {
    ...Object.fromEntries(madeUp),
    TWINCAST_NOW: textAt(script, "now") || "2026-01-01T00:00:00Z",
    TWINCAST_SEED: textAt(script, "seed") || "scenario",
    ...membersAt(script, "env"),
  };
  return fromEntries(Object.entries<string>(env).filter(([, value]) => value !== null));
}

/** A test need not lend the functions that its run does not call. */
function notLent(): string {
  return UNSCRIPTED;
}
