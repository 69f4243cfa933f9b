/** What outlives a run: the operator's settings, and the connections and tokens runs share. */

import { readFileSync } from "node:fs";
import { UsageError } from "../errors.ts";
import type { Delivery } from "../spec/index.ts";
import type { Resolver } from "./address.ts";
import { Authorizer } from "./auth.ts";
import { formatTime, readFixedTime } from "./clock.ts";
import type { Sessions } from "./mcp/sessions.ts";
import type { Message, Response } from "./message.ts";
import { type Route, Routes } from "./routes.ts";
import type { Secrets } from "./secrets.ts";
import { Transport } from "./transport.ts";
import { type Environment, readVariable } from "./variables.ts";

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[A-Za-z0-9+/=\s]+-----END CERTIFICATE-----/g;

/** `resolve` stands in for the system's name look-up. */
export class Connections {
  readonly routes: Routes;
  readonly #fixedTime: number | null;
  readonly #certificates: string | null;
  readonly #resolve: Resolver | undefined;
  readonly #authorizer: Authorizer;
  readonly #environ: Environment;
  #transport: Transport | undefined;
  #sessions: Promise<Sessions> | undefined;

  constructor(environ: Environment, resolve?: Resolver) {
    this.routes = new Routes(environ);
    this.#fixedTime = readFixedTime(environ);
    this.#certificates = readCertificates(environ);
    this.#resolve = resolve;
    this.#environ = environ;
    this.#authorizer = new Authorizer(this.routes, this.send.bind(this));
  }

  now(): string {
    return formatTime(this.#fixedTime ?? Date.now() / 1000);
  }

  send(message: Message, route: Route, limit: number, signal: AbortSignal): Promise<Response> {
    this.#transport ??= new Transport(this.#certificates, this.#resolve);
    return this.#transport.send(message, route, limit, signal);
  }

  /**
   * The header for `delivery.auth`, which `secrets` learns. The caller limits the time.
   *
   * After a 401, pass the header as `refused`, and send again if the answer is another.
   */
  authorization(
    delivery: Delivery,
    values: Environment,
    secrets: Secrets,
    refused: string | null,
    signal: AbortSignal,
  ): Promise<string | null> {
    return this.#authorizer.authorization(delivery, values, secrets, refused, signal);
  }

  mcp(): Promise<Sessions> {
    this.#sessions ??= import("./mcp/sessions.ts").then(
      ({ Sessions }) => new Sessions(this, this.#environ),
    );
    return this.#sessions;
  }

  async close(): Promise<void> {
    // Sessions go first, since a remote one takes its leave over the transport.
    const sessions = this.#sessions;
    this.#sessions = undefined;
    if (sessions !== undefined) await (await sessions).close();
    this.#transport?.close();
    this.#transport = undefined;
  }
}

function readCertificates(environ: Environment): string | null {
  const path = readVariable(environ, "SSL_CERT_FILE");
  if (path === null) return null;
  const fix = "Point it at a PEM file of CA certificates, or unset it.";
  let certificates: string[] | null;
  try {
    certificates = readFileSync(path, "latin1").match(CERTIFICATE);
  } catch {
    throw new UsageError(`SSL_CERT_FILE names ${path}, which cannot be read. ${fix}`);
  }
  if (certificates === null) {
    throw new UsageError(`SSL_CERT_FILE names ${path}, which holds no certificate. ${fix}`);
  }
  return certificates.join("\n");
}
