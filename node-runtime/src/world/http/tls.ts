/** TLS over any stream, with one set of versions, cipher suites and key sizes for both engines. */

import { Duplex } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { SecureContext, TLSSocket } from "node:tls";
import { log, logCause } from "../../debug.ts";
import { Failure } from "../failure.ts";
import { parseAddress } from "./address.ts";
import { checkName, refusal } from "./certificate.ts";
import type { Stream } from "./tcp.ts";

const TLS_1_3_CIPHERS =
  "TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256:TLS_AES_128_GCM_SHA256";
// For TLS 1.2, with forward secrecy first. Level 2 asks 112 bits of security of each key and
// signature: https://docs.openssl.org/3.0/man3/SSL_CTX_set_security_level/
const CIPHERS =
  "ECDHE+AESGCM:ECDHE+CHACHA20:ECDHE+AES:DHE+AESGCM:DHE+CHACHA20:DHE+AES:kRSA+AESGCM:kRSA+AES" +
  ":!aNULL:!aDSS:!PSK:!AESCCM:@SECLEVEL=2";
// A handshake is answered by an alert or by a handshake record.
const FIRST_BYTES = [0x15, 0x16];
const CAUSES = Object.entries({
  "unsupported protocol": "tls_version",
  "alert protocol version": "tls_version",
  "legacy renegotiation": "tls_renegotiation",
  "key too small": "tls_weak_key",
  "unrecognized name": "tls_name",
  "certificate required": "tls_client_certificate",
  "alert bad certificate": "tls_client_certificate",
});

export type TlsContext = { secureContext: SecureContext; trusted: readonly string[] };

/** The settings of every connection. It trusts `certificates`, or else Mozilla's list. */
export function tlsContext(certificates: string | null): TlsContext {
  const tls = process.getBuiltinModule("node:tls");
  const { X509Certificate } = process.getBuiltinModule("node:crypto");
  const trusted = certificates?.split(/(?=-----BEGIN)/) ?? tls.rootCertificates;
  try {
    // Node would stop at a damaged certificate without a word, and lose those after it.
    if (certificates !== null) for (const each of trusted) new X509Certificate(each);
  } catch (error) {
    logCause("cannot use SSL_CERT_FILE", error);
    throw new Failure("certificate", { cause: "file" });
  }
  const secureContext = tls.createSecureContext({
    ca: certificates ?? undefined,
    ciphers: `${TLS_1_3_CIPHERS}:${CIPHERS}`,
    minVersion: "TLSv1.2",
    maxVersion: "TLSv1.3",
  });
  return { secureContext, trusted };
}

/**
 * A `Stream` to `host`, encrypted inside another. `shakeHands` comes before any other use.
 *
 * Node is handed the bytes and not the socket, or it could not tell a reset from the end of TLS.
 */
export class Tls implements Stream {
  readonly #inner: Stream;
  readonly #host: string;
  readonly #trusted: readonly string[];
  readonly #encrypted: Duplex;
  readonly #session: TLSSocket;
  readonly #unread: Buffer[] = [];
  #isSecure = false;
  #hasEnded = false;
  #error: Error | undefined;

  constructor(inner: Stream, { secureContext, trusted }: TlsContext, host: string) {
    this.#inner = inner;
    this.#host = host;
    this.#trusted = trusted;
    this.#encrypted = new Duplex({
      read: () => {},
      write: (data, _, done) => {
        inner.send(data);
        done();
      },
    });
    this.#session = process.getBuiltinModule("node:tls").connect({
      socket: this.#encrypted,
      servername: parseAddress(host) === null ? host : undefined,
      secureContext,
      // The chain is still verified, and `shakeHands` acts on the verdict before anything is sent.
      // Node itself would discard the certificate, from which the cause of a refusal is read.
      rejectUnauthorized: false,
      checkServerIdentity: () => undefined,
    });
    this.#session
      .on("data", (data) => this.#unread.push(data))
      .on("secureConnect", () => {
        this.#isSecure = true;
      })
      .on("end", () => {
        this.#hasEnded = true;
      })
      .on("error", (error) => {
        this.#error ??= error;
      });
  }

  /** `early` is what has been read of the inner stream already. */
  async shakeHands(early: Buffer): Promise<void> {
    try {
      let data = early.length > 0 ? early : await this.#inner.read();
      if (data?.length && !FIRST_BYTES.includes(data[0] as number)) {
        throw new Failure("unreachable", { cause: "not_tls" });
      }
      for (; data?.length; data = await this.#inner.read()) {
        await this.#advance(data);
        if (this.#isSecure) return this.#checkCertificate();
        if (this.#error !== undefined) throw this.#error;
      }
      log(`no TLS with ${this.#host}: the connection was closed`);
    } catch (error) {
      if (error instanceof Failure) throw error;
      logCause(`no TLS with ${this.#host}`, error);
      if (error === this.#error) throw new Failure("unreachable", { cause: causeOf(error) });
    }
    throw new Failure("unreachable", { cause: "tls_closed" });
  }

  send(data: Buffer): void {
    this.#session.write(data);
  }

  isSending(): boolean {
    return this.#inner.isSending();
  }

  async read(wait = true): Promise<Buffer | null> {
    while (this.#unread.length === 0) {
      // In TLS 1.3 the client's handshake is over before the server has judged it.
      if (this.#error !== undefined && causeOf(this.#error) === "tls_client_certificate") {
        throw new Failure("unreachable", { cause: "tls_client_certificate" });
      }
      if (this.#hasEnded) return Buffer.alloc(0);
      if (this.#error !== undefined) throw this.#error;
      const data = await this.#inner.read(wait);
      if (!data?.length) return data;
      await this.#advance(data);
    }
    return this.#unread.shift() as Buffer;
  }

  close(): void {
    this.#inner.close();
    this.#session.destroy();
  }

  /** Hands bytes to the session, which has reported all that they hold by the next turn. */
  async #advance(data: Buffer): Promise<void> {
    this.#encrypted.push(data);
    await nextTurn();
  }

  #checkCertificate(): void {
    const certificate = this.#session.getPeerCertificate(true);
    if (!this.#session.authorized) {
      const code = String(this.#session.authorizationError);
      log(`no TLS with ${this.#host}: ${code}`);
      throw refusal(code, certificate, this.#trusted);
    }
    checkName(this.#host, certificate);
  }
}

/** Both engines use OpenSSL, whose words for a reason they pass on. */
function causeOf(error: unknown): string {
  return CAUSES.find(([words]) => String(error).includes(words))?.[1] ?? "tls_cipher";
}
