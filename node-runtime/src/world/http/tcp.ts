/**
 * A TCP connection that goes on reading when a write has failed.
 *
 * A server may answer a large request early and close. Node's streams would drop that answer
 * together with the write that fails.
 */

import { once } from "node:events";
import type { Socket } from "node:net";
import { setImmediate as nextTurn } from "node:timers/promises";

const net = process.getBuiltinModule("node:net");

const READ_BUFFER = Buffer.allocUnsafe(64 * 1024);
const MOST_UNREAD = 16;

/** Bytes in both directions, encrypted or not. */
export interface Stream {
  /** Sends in the background. A failure shows when the reading ends. */
  send(data: Buffer): void;

  isSending(): boolean;

  /** The next bytes, which are empty at the end. Null if none are there, without `wait`. */
  read(wait?: boolean): Promise<Buffer | null>;

  close(): void;
}

/** A `Stream` to one address. Once connected it never keeps Node alive: a call's timer does. */
export class Tcp implements Stream {
  readonly #socket: Socket;
  readonly #unread: Buffer[] = [];
  #writes = 0;
  #hasEnded = false;
  #error: Error | undefined;
  #wake = () => {};

  constructor(host: string, port: number) {
    const onread = { buffer: READ_BUFFER, callback: (size: number) => this.#receive(size) };
    this.#socket = net.connect({ host, port, noDelay: true, allowHalfOpen: true, onread });
    this.#socket.on("error", (error) => this.#end(error));
    this.#socket.on("end", () => {
      // A reset that arrives with the last bytes is reported as an end, but leaves no peer.
      const wasReset = this.#socket.remoteAddress === undefined;
      this.#end(wasReset ? new Error("ECONNRESET after the last bytes") : undefined);
    });
  }

  async connect(signal: AbortSignal): Promise<void> {
    await once(this.#socket, "connect", { signal });
    this.#socket.unref();
  }

  send(data: Buffer): void {
    this.#writes += 1;
    // `write` would destroy the socket on a failure, with all that has not been read yet.
    this.#socket._write(data, "buffer" as BufferEncoding, () => {
      this.#writes -= 1;
    });
  }

  isSending(): boolean {
    return this.#writes > 0;
  }

  async read(wait = true): Promise<Buffer | null> {
    if (this.#unread.length === 0 && !this.#hasEnded) {
      this.#socket.resume();
      // Only the second turn is sure to follow a look at the socket.
      if (!wait) await nextTurn().then(() => nextTurn());
      else {
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      }
    }
    const data = this.#unread.shift();
    if (data !== undefined) return data;
    if (this.#error !== undefined) throw this.#error;
    return this.#hasEnded ? Buffer.alloc(0) : null;
  }

  close(): void {
    this.#socket.destroy();
    this.#unread.length = 0;
    this.#end(new Error("closed"));
  }

  #receive(size: number): boolean {
    this.#unread.push(Buffer.from(READ_BUFFER.subarray(0, size)));
    this.#wake();
    return this.#unread.length < MOST_UNREAD;
  }

  #end(error: Error | undefined): void {
    this.#hasEnded = true;
    this.#error ??= error;
    this.#wake();
  }
}
