/** What outlives a run: the operator's settings, and the connections that all runs share. */

import { readFileSync } from "node:fs";
import { UsageError } from "../errors.ts";
import type { Resolver } from "./address.ts";
import { formatTime, readFixedTime } from "./clock.ts";
import type { Message, Response } from "./message.ts";
import { type Route, Routes } from "./routes.ts";
import { Transport } from "./transport.ts";
import { type Environment, readVariable } from "./variables.ts";

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[A-Za-z0-9+/=\s]+-----END CERTIFICATE-----/g;

/** `resolve` stands in for the system's name look-up. */
export class Connections {
  readonly routes: Routes;
  readonly #fixedTime: number | null;
  readonly #certificates: string | null;
  readonly #resolve: Resolver | undefined;
  #transport: Transport | undefined;

  constructor(environ: Environment, resolve?: Resolver) {
    this.routes = new Routes(environ);
    this.#fixedTime = readFixedTime(environ);
    this.#certificates = readCertificates(environ);
    this.#resolve = resolve;
  }

  now(): string {
    return formatTime(this.#fixedTime ?? Date.now() / 1000);
  }

  send(message: Message, route: Route, limit: number, signal: AbortSignal): Promise<Response> {
    this.#transport ??= new Transport(this.#certificates, this.#resolve);
    return this.#transport.send(message, route, limit, signal);
  }

  async close(): Promise<void> {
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
