/** The options of a run, and the checks of those that do not go into its journal. */

import { UsageError } from "./errors.ts";
import type { Listener } from "./protocol/events.ts";
import { hostFunctions, type Spec } from "./spec/index.ts";
import { isObject } from "./values/json.ts";
import type { Functions, HostFunction } from "./world/functions.ts";
import type { Approver } from "./world/interactive.ts";
import type { Environment } from "./world/variables.ts";

/** A file that is not read from a path. Without `media_type`, the name and the bytes tell it. */
export type GivenFile = {
  name: string;
  media_type?: string | null;
  data: Uint8Array | ArrayBuffer;
};

/** Host functions by name, or any object that has them as methods. */
export type AnyTools = Record<string, HostFunction> | object;

/** The options that `run` and `resume` share. */
type Options<Tools> = {
  /** Variables and settings for this run alone. They win over those of the process. */
  env?: Environment | null;
  /** Receives each `Event`, and may be asynchronous. If it throws, the run goes on. */
  on_event?: Listener | null;
  /** `on_event` as JavaScript would spell it. */
  onEvent?: Listener | null;
  /** Abort it to stop the run with `cancelled`. */
  signal?: AbortSignal;
  /** The workflow's host functions, by name. They win over those of the pipeline. */
  tools?: Tools | null;
};

/** The options of `run` and `stream`. */
export type RunOptions<Tools extends object = AnyTools> = Options<Tools> & {
  /** The conversation that the run belongs to, if the workflow has `history`. */
  session?: string | null;
  /** Who asks. Templates see it as `run.caller`, and each caller has its own sessions. */
  caller?: string | null;
  /**
   * Decides on each call that needs approval. Without it, the run pauses there.
   *
   * It gets `{tool, args}` and may be asynchronous. True approves and false denies. Anything else,
   * or an exception, pauses the run.
   */
  approve?: Approver | null;
  /** A file to record the run in, for `resume`. Without it, only a pause writes a journal. */
  journal?: string | null;
  /** A pause writes no file, and gives the whole journal as the text `pending.journal`. */
  portable?: boolean | null;
  /** The earlier messages, each `{role, content}`. The run then uses no state folder. */
  history?: readonly { role: string; content: string }[] | null;
  /** The `state` of the last turn's result, for a conversation that the application keeps. */
  state?: object | null;
  /** Files for a workflow that has `files`: each a path, a URL, or `{name, media_type, data}`. */
  files?: readonly (string | URL | GivenFile)[] | null;
};

/** The options of `resume`. The input, files, conversation and caller come from the journal. */
export type ResumeOptions<Tools extends object = AnyTools> = Options<Tools> & {
  /** A function as for `run`, or true or false to answer only the pending call. */
  approve?: Approver | boolean | null;
};

const OPTIONS = ["env", "on_event", "onEvent", "signal"];
const OF_A_START = ["journal", "portable", "history", "state", "files"];
export const RUN_OPTIONS = [...OPTIONS, "session", "caller", "approve", ...OF_A_START, "tools"];
export const RESUME_OPTIONS = [...OPTIONS, "approve", "tools"];

export function checkOptions(options: object, known: string[]): void {
  for (const name of Object.keys(options)) {
    if (!known.includes(name)) {
      throw new UsageError(`There is no option ${name}. The options are: ${known.join(", ")}.`);
    }
  }
}

export function checkApprover(approve: unknown): void {
  if (approve != null && typeof approve !== "function") {
    throw new UsageError("The option approve must be a function, which is asked for each call.");
  }
}

/** A `Map` is refused too, since its entries are no members and would be passed over. */
export function byName<Given extends object>(option: string, given?: Given | null): Given {
  if (given != null && (!isObject(given) || Symbol.iterator in given)) {
    throw new UsageError(`The option ${option} must give each of its values under a name.`);
  }
  return given ?? ({} as Given);
}

/**
 * Throws `UsageError` unless all are there. An application may lend more than are needed.
 *
 * Of the `holders`, the last that has a name gives its function.
 */
export function lentFunctions(spec: Spec, ...holders: object[]): Functions {
  const functions = new Map<string, HostFunction>();
  const missing: string[] = [];
  for (const name of hostFunctions(spec).keys()) {
    const holder = holders.findLast((each) => lentMember(each, name) !== undefined);
    const found = lentMember(holder, name);
    if (typeof found === "function") functions.set(name, found.bind(holder));
    else missing.push(name);
  }
  if (missing.length > 0) {
    throw new UsageError(
      `This workflow needs these functions from its application: ${missing.join(", ")}. ` +
        "Pass them in the option tools, or give the command --tools MODULE.",
    );
  }
  return functions;
}

/** A member of the holder or of its class, but none that every object or function has. */
export function lentMember(holder: unknown, name: string): unknown {
  const members = Object(holder);
  if (Object.hasOwn(members, name)) return members[name];
  const common = typeof holder === "function" ? () => {} : {};
  const isCommon = name === "constructor" || name === "__proto__";
  return isCommon || members[name] === Reflect.get(common, name) ? undefined : members[name];
}
