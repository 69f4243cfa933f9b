/** What outlives a run: the settings, the HTTP client, MCP servers and interpreters. */

import { debugging } from "../debug.ts";
import { REVISION } from "../snapshot.ts";
import { formatTime, readFixedTime } from "./clock.ts";
import type { Interpreters } from "./code/interpreters.ts";
import type { Resolver } from "./http/address.ts";
import { HttpClient } from "./http/client.ts";
import type { Fetch } from "./http/lent.ts";
import type { Sessions } from "./mcp/sessions.ts";
import { Secrets } from "./secrets.ts";
import { type Environment, readVariable } from "./variables.ts";

/** All that the runs of one pipeline share. `resolve` replaces the system's name look-up. */
export class Connections {
  readonly revision: number;
  readonly http: HttpClient;
  readonly #environ: Environment;
  readonly #folder: string | null;
  #sessions: Promise<Sessions> | undefined;
  #interpreters: Promise<Interpreters> | undefined;

  constructor(
    environ: Environment,
    resolve?: Resolver,
    revision = REVISION,
    interpreters: string | null = null,
    client: Fetch | null = null,
  ) {
    this.revision = revision;
    this.http = new HttpClient(environ, resolve, revision, client);
    readFixedTime(environ);
    this.#environ = environ;
    this.#folder = interpreters;
  }

  /** `settings` are those of one run, in place of the process's. */
  now(settings = this.#environ): string {
    return formatTime(readFixedTime(settings) ?? Date.now() / 1000);
  }

  /** What code at a step draws its randomness from. `TWINCAST_SEED` makes all runs alike. */
  seed(runId: string, step: string, settings = this.#environ): string {
    const { createHash } = process.getBuiltinModule("node:crypto");
    const run = readVariable(settings, "TWINCAST_SEED") ?? runId;
    return createHash("sha256").update(`seed\n${run}\n${step}`).digest("hex");
  }

  /** The secrets of work on these connections, which include the proxies' credentials. */
  secrets(values: string[]): Secrets {
    return new Secrets([...values, ...this.http.routes.credentials()]);
  }

  /** Logs `work`, if `TWINCAST_DEBUG` asks for that. */
  debugging<T>(label: string, secrets: Secrets, work: () => T): T {
    return debugging(this.#environ, label, (text) => secrets.scrubStrictly(text), work);
  }

  mcp(): Promise<Sessions> {
    this.#sessions ??= import("./mcp/sessions.ts").then(
      ({ Sessions }) => new Sessions(this.http, this.#environ),
    );
    return this.#sessions;
  }

  code(): Promise<Interpreters> {
    this.#interpreters ??= import("./code/interpreters.ts").then(
      ({ Interpreters }) => new Interpreters(this.#folder),
    );
    return this.#interpreters;
  }

  async close(): Promise<void> {
    // Sessions go first, since ending a remote one takes a request.
    const sessions = this.#sessions;
    this.#sessions = undefined;
    if (sessions !== undefined) await (await sessions).close();
    this.http.close();
  }
}
