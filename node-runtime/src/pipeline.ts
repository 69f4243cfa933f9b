/** The API. The function, the command and the MCP tool of a package all come through here. */

import { randomBytes } from "node:crypto";
import { UsageError } from "./errors.ts";
import type { Listener } from "./events.ts";
import { refuseInput, runToResult } from "./harness/start.ts";
import type { Result } from "./result.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Spec } from "./spec/index.ts";
import { adopt, type Json, JsonError } from "./values/json.ts";
import { wellFormed } from "./values/text.ts";
import { Connections } from "./world/connections.ts";
import { FORMAT, Journal, type Opening } from "./world/journal.ts";
import { JournalFile } from "./world/journal-file.ts";
import { LiveWorld } from "./world/live.ts";
import { Secrets } from "./world/secrets.ts";
import { resolveVariables } from "./world/variables.ts";

type Environment = Readonly<Record<string, string | undefined>>;

/** `env` gives variables for this run alone. Aborting `signal` stops it with `cancelled`. */
export type RunOptions = {
  session?: string | null;
  caller?: string | null;
  env?: Environment | null;
  on_event?: Listener | null;
  /** `on_event` as JavaScript would spell it. */
  onEvent?: Listener | null;
  journal?: string | null;
  signal?: AbortSignal;
};

const RUN_OPTIONS = ["session", "caller", "env", "on_event", "onEvent", "journal", "signal"];

/** A workflow and its open connections. Any number of runs may share one at once. */
export class Pipeline<Input = Json, Output = Json> {
  readonly spec: Spec;
  readonly digest: string;
  readonly #snapshot: Snapshot;
  readonly #environ: Environment;
  #connections: Connections | null = null;

  constructor(snapshot: Snapshot, { environ = process.env }: { environ?: Environment } = {}) {
    this.spec = snapshot.spec;
    this.digest = snapshot.digest;
    this.#snapshot = snapshot;
    this.#environ = environ;
  }

  /** Rejects with `UsageError` if the run cannot start. Every other failure is a stop reason. */
  async run(input: Input, options: RunOptions = {}): Promise<Result<Output>> {
    checkOptions(options);
    const values = this.#variables(options.env);
    const secrets = this.#secrets(values);
    let opening: Opening;
    try {
      opening = this.#opening(secrets.scrubJson(adopt(input)), options);
    } catch (error) {
      if (error instanceof JsonError) return this.refuseInput("input_not_json");
      throw error;
    }
    this.#connections ??= new Connections(this.#environ);
    const limit = this.spec.bounds.response_bytes;
    const { signal } = options;
    const world = new LiveWorld(this.#connections, values, secrets, opening.run_id, limit, signal);
    const file = options.journal == null ? null : JournalFile.create(options.journal, opening);
    try {
      const journal = new Journal(opening, world, file);
      const emit = guarded(options.on_event ?? options.onEvent);
      const result = await runToResult(this.#snapshot, journal, emit);
      await journal.close(result.stop_reason, result.trace_digest);
      return result as Result<Output>;
    } finally {
      file?.close();
    }
  }

  checkVariables(env?: Environment | null): void {
    this.#variables(env);
  }

  refuseInput(code: string): Result<Output> {
    return refuseInput(this.#snapshot, code) as Result<Output>;
  }

  /** Closes the connections that `run` opened. */
  async close(): Promise<void> {
    const connections = this.#connections;
    this.#connections = null;
    await connections?.close();
  }

  #variables(env?: Environment | null) {
    return resolveVariables(this.spec.variables, this.#environ, env ?? {});
  }

  #secrets(values: ReturnType<typeof resolveVariables>): Secrets {
    const names = this.spec.variables.filter(({ secret }) => secret).map(({ name }) => name);
    return new Secrets(names.flatMap((name) => values[name] ?? []));
  }

  #opening(value: Json, options: RunOptions): Opening {
    return {
      type: "run",
      format: FORMAT,
      spec_digest: this.digest,
      run_id: randomBytes(16).toString("hex"),
      input: value,
      session: identifier("session", options.session),
      caller: identifier("caller", options.caller),
    };
  }
}

function checkOptions(options: object): void {
  for (const name of Object.keys(options)) {
    if (!RUN_OPTIONS.includes(name)) {
      throw new UsageError(
        `There is no option ${name}. The options are: ${RUN_OPTIONS.join(", ")}.`,
      );
    }
  }
}

function identifier(name: string, value: unknown): string | null {
  if (value != null && typeof value !== "string") {
    throw new UsageError(`The option ${name} must be text.`);
  }
  return value ? wellFormed(value) : null;
}

/** A listener only watches, so its failure is reported and changes nothing in the run. */
function guarded(listener?: Listener | null): Listener {
  return async (event) => {
    if (!listener) return;
    try {
      await listener(structuredClone(event));
    } catch (error) {
      process.emitWarning("on_event failed", { detail: String(error) });
    }
  };
}
