/** The HTTP client that a pipeline's runs share, with its routes, tokens and open connections. */

import { readFileSync } from "node:fs";
import { UsageError } from "../../errors.ts";
import { REVISION } from "../../snapshot.ts";
import type { Delivery } from "../../spec/index.ts";
import type { Secrets } from "../secrets.ts";
import { type Environment, readVariable } from "../variables.ts";
import type { Resolver } from "./address.ts";
import { Authorizer } from "./auth.ts";
import type { Fetch } from "./lent.ts";
import type { Message, Response } from "./message.ts";
import { roundTrip } from "./round-trip.ts";
import { type Route, Routes } from "./routes.ts";
import { Transport } from "./transport.ts";

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[A-Za-z0-9+/=\s]+-----END CERTIFICATE-----/g;

/**
 * Sends single requests. `resolve` replaces the system's name look-up.
 *
 * With `lent`, the application's `fetch` sends them.
 */
export class HttpClient {
  readonly routes: Routes;
  readonly #certificates: string | null;
  readonly #resolve: Resolver | undefined;
  readonly #lent: Fetch | null;
  readonly #authorizer: Authorizer;
  #transport: Transport | undefined;

  constructor(
    environ: Environment,
    resolve?: Resolver,
    revision = REVISION,
    lent: Fetch | null = null,
  ) {
    this.routes = new Routes(environ, revision);
    this.#certificates = readCertificates(environ);
    this.#resolve = resolve;
    this.#lent = lent;
    this.#authorizer = new Authorizer(this.routes, this.send.bind(this));
  }

  async send(
    message: Message,
    route: Route,
    limit: number,
    signal: AbortSignal,
  ): Promise<Response> {
    if (this.#lent !== null) {
      const { sendLent } = await import("./lent.ts");
      return sendLent(this.#lent, message, route, limit, signal);
    }
    this.#transport ??= new Transport(this.#certificates, this.#resolve);
    return roundTrip(this.#transport, message, route, limit, signal);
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

  close(): void {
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
