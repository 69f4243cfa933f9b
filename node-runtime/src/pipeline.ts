/** The API. The function, the command and the MCP tool of a package all come through here. */

import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { debugging } from "./debug.ts";
import { UsageError } from "./errors.ts";
import { takeInput } from "./flows/input.ts";
import { refuseInput, runToResult } from "./flows/start.ts";
import { JournalFile, JournalOnPause } from "./journal/file.ts";
import { Journal, type Sink } from "./journal/journal.ts";
import { FORMAT, type Opening, Recording } from "./journal/recording.ts";
import type { Listener } from "./protocol/events.ts";
import type { Result } from "./protocol/result.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Spec } from "./spec/index.ts";
import { runSpan } from "./telemetry.ts";
import { type Json, JsonError } from "./values/json.ts";
import { wellFormed } from "./values/text.ts";
import { Connections } from "./world/connections.ts";
import { type Approver, InteractiveWorld } from "./world/interactive.ts";
import { LiveWorld } from "./world/live.ts";
import { Secrets } from "./world/secrets.ts";
import { ConversationFiles, type Conversations } from "./world/state/conversations.ts";
import { stateFile } from "./world/state/folder.ts";
import { resolveVariables } from "./world/variables.ts";

type Environment = Readonly<Record<string, string | undefined>>;

/** The options that `run` and `resume` share. */
type Options = {
  /** Variables for this run alone. They win over those of the process. */
  env?: Environment | null;
  /** Receives each `Event`. If it throws, that is reported and the run goes on. */
  on_event?: Listener | null;
  /** `on_event` as JavaScript would spell it. */
  onEvent?: Listener | null;
  /** Abort it to stop the run with `cancelled`. */
  signal?: AbortSignal;
};

/** The options of `run`. */
export type RunOptions = Options & {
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
};

/** The options of `resume`. The input, session and caller come from the journal. */
export type ResumeOptions = Options & {
  /** A function as for `run`, or true or false to answer only the pending call. */
  approve?: Approver | boolean | null;
};

type Settings = { environ?: Environment; conversations?: Conversations; interpreters?: string };

const OPTIONS = ["env", "on_event", "onEvent", "signal"];
const RUN_OPTIONS = [...OPTIONS, "session", "caller", "approve", "journal"];
const RESUME_OPTIONS = [...OPTIONS, "approve"];

/**
 * Runs one workflow, and keeps its connections open from run to run.
 *
 * Any number of runs may share it at once. Its API is `run`, `resume` and `close`. The other
 * members serve the command and the gateway, and may change.
 */
export class Pipeline<Input = Json, Output = Json> {
  readonly spec: Spec;
  readonly digest: string;
  /** @internal */
  readonly interpreters: string | null;
  readonly #snapshot: Snapshot;
  readonly #environ: Environment;
  readonly #conversations: Conversations;
  #connections: Connections | null = null;

  constructor(
    snapshot: Snapshot,
    { environ = process.env, conversations, interpreters }: Settings = {},
  ) {
    this.spec = snapshot.spec;
    this.digest = snapshot.digest;
    this.interpreters = interpreters ?? packagedInterpreters(snapshot);
    this.#snapshot = snapshot;
    this.#environ = environ;
    this.#conversations = conversations ?? new ConversationFiles(environ);
  }

  /**
   * Runs the workflow once.
   *
   * Rejects with `UsageError` if the run cannot start. Any other failure is a result's
   * `stop_reason`.
   */
  async run(input: Input, options: RunOptions = {}): Promise<Result<Output>> {
    checkOptions(options, RUN_OPTIONS);
    checkApprover(options.approve);
    let opening: Opening;
    try {
      opening = this.begin(input, options);
    } catch (error) {
      if (error instanceof JsonError) return this.refuseInput("input_not_json");
      throw error;
    }
    const locate = () => stateFile(this.#environ, "runs", opening.run_id);
    const sink =
      options.journal == null
        ? new JournalOnPause(locate, opening)
        : new JournalFile(options.journal);
    try {
      if (sink instanceof JournalFile) sink.create([opening]);
      return await this.carryOut(new Recording(opening), sink, options);
    } finally {
      sink.close();
    }
  }

  /**
   * Goes on with a paused or interrupted run, from its journal. No finished effect repeats.
   *
   * Rejects with `UsageError` if the journal is damaged, in use or from another snapshot.
   */
  async resume(journal: string, options: ResumeOptions = {}): Promise<Result<Output>> {
    checkOptions(options, RESUME_OPTIONS);
    if (typeof options.approve !== "boolean") checkApprover(options.approve);
    const file = new JournalFile(journal);
    try {
      return await this.carryOut(file.reopen(this.digest), file, options);
    } finally {
      file.close();
    }
  }

  /** Runs again from the journal alone, with no network or variables, and changes nothing. */
  async replay(journal: string, onEvent?: Listener | null): Promise<Result<Output>> {
    const file = new JournalFile(journal);
    const playback = new Journal(file.read(this.digest), null, file);
    const work = () => runToResult(this.#snapshot, playback, guarded(onEvent));
    // The journal may hold a secret that was too short to be removed from a reply.
    const secrets = new Secrets(this.#secretValues(this.#environ));
    const scrub = (text: string) => secrets.scrubStrictly(text);
    const label = playback.opening.run_id.slice(0, 8);
    return (await debugging(this.#environ, label, scrub, work)) as Result<Output>;
  }

  /** @internal Makes a journal's first record, for `carryOut`. May throw `JsonError`. */
  begin(input: Input, options: RunOptions): Opening {
    const { randomBytes } = process.getBuiltinModule("node:crypto");
    const secrets = new Secrets(this.#secretValues(this.#variables(options.env)));
    return {
      type: "run",
      format: FORMAT,
      spec_digest: this.digest,
      run_id: randomBytes(16).toString("hex"),
      input: secrets.scrubJson(takeInput(input, this.spec.bounds.input_bytes)),
      session: identifier("session", options.session),
      caller: identifier("caller", options.caller),
    };
  }

  /** @internal Runs on from `recording`, for a host that keeps journals itself. */
  async carryOut(
    recording: Recording,
    sink: Sink,
    options: RunOptions | ResumeOptions,
  ): Promise<Result<Output>> {
    const values = this.#variables(options.env);
    this.#connections ??= new Connections(
      this.#environ,
      undefined,
      this.#snapshot.revision,
      this.interpreters,
    );
    const secrets = this.#connections.secrets(this.#secretValues(values));
    const world = this.#world(this.#connections, values, secrets, recording.opening, options);
    const journal = new Journal(recording, world, sink);
    const emit = guarded(options.on_event ?? options.onEvent);
    return this.#connections.debugging(recording.opening.run_id.slice(0, 8), secrets, async () => {
      if (typeof options.approve === "boolean") await journal.answer(options.approve);
      const result = await runSpan(this.spec, () => runToResult(this.#snapshot, journal, emit));
      await journal.close(result.stop_reason, result.trace_digest);
      return result as Result<Output>;
    });
  }

  /** @internal */
  checkVariables(env?: Environment | null): void {
    this.#variables(env);
  }

  /** @internal */
  refuseInput(code: string): Result<Output> {
    return refuseInput(this.#snapshot, code) as Result<Output>;
  }

  /** Closes the connections and MCP servers that `run` and `resume` opened. */
  async close(): Promise<void> {
    const connections = this.#connections;
    this.#connections = null;
    await connections?.close();
  }

  #variables(env?: Environment | null) {
    return resolveVariables(this.spec.variables, this.#environ, env ?? {});
  }

  #secretValues(values: Environment): string[] {
    const names = this.spec.variables.filter(({ secret }) => secret).map(({ name }) => name);
    return names.flatMap((name) => values[name] ?? []);
  }

  #world(
    connections: Connections,
    values: Environment,
    secrets: Secrets,
    opening: Opening,
    { approve, signal }: RunOptions | ResumeOptions,
  ): InteractiveWorld {
    const approver = typeof approve === "function" ? approve : null;
    const limit = this.spec.bounds.response_bytes;
    const { run_id: runId, caller, session } = opening;
    const live = new LiveWorld(connections, values, secrets, runId, limit, signal, caller);
    return new InteractiveWorld(
      live,
      approver,
      this.#conversations,
      [this.spec.name, caller, session],
      runId,
      signal,
    );
  }
}

/** A package has them beside its `spec.json`. */
function packagedInterpreters({ path }: Snapshot): string | null {
  if (path === null) return null;
  return resolve(typeof path === "string" ? path : fileURLToPath(path), "..", "interpreters");
}

function checkOptions(options: object, known: string[]): void {
  for (const name of Object.keys(options)) {
    if (!known.includes(name)) {
      throw new UsageError(`There is no option ${name}. The options are: ${known.join(", ")}.`);
    }
  }
}

function checkApprover(approve: unknown): void {
  if (approve != null && typeof approve !== "function") {
    throw new UsageError("The option approve must be a function, which is asked for each call.");
  }
}

function identifier(name: string, value: unknown): string | null {
  if (value != null && typeof value !== "string") {
    throw new UsageError(`The option ${name} must be text.`);
  }
  return value ? wellFormed(value) : null;
}

/** Wraps a listener, so that its failure is reported and changes nothing in the run. */
function guarded(listener?: Listener | null): Listener {
  return async (event) => {
    if (!listener) return;
    try {
      // A call's arguments may be large, and so are copied as part of the run's work.
      await listener(event.type === "tool_call" ? event : structuredClone(event));
    } catch (error) {
      process.emitWarning("on_event failed", { detail: String(error) });
    }
  };
}
