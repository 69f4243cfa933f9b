/** One HTTP/1.1 connection: it sends a request and reads the reply, one at a time. */

import { setTimeout as sleep } from "node:timers/promises";
import { log, logCause } from "../../debug.ts";
import { Failure } from "../failure.ts";
import { type Head, ReplyReader } from "./framing.ts";
import type { Stream } from "./tcp.ts";

const SECONDS_TO_FINISH_SENDING = 1;
const SECONDS_BETWEEN_LOOKS = 0.005;
const MOST_LATE_READS = 4;

/** A stream, with the `reader` of its latest reply. */
export class Connection {
  reader = new ReplyReader("");
  readonly #stream: Stream;

  constructor(stream: Stream) {
    this.#stream = stream;
  }

  /** Reads while it sends, since a server may answer before it has the whole request. */
  async ask(
    method: string,
    target: string,
    headers: Map<string, string>,
    body: Buffer,
    signal: AbortSignal,
  ): Promise<Head> {
    let head = `${method} ${target} HTTP/1.1\r\n`;
    for (const [name, value] of headers) head += `${name}: ${value}\r\n`;
    this.reader = new ReplyReader(method);
    this.#stream.send(Buffer.concat([Buffer.from(`${head}\r\n`), body]));
    while (true) {
      await this.#receive(signal);
      const received = this.reader.nextHead();
      if (received !== null) return received;
    }
  }

  async *body(signal: AbortSignal): AsyncGenerator<Buffer> {
    while (!this.reader.isComplete) {
      const piece = this.reader.nextPiece();
      if (piece.length > 0) yield piece;
      else if (!this.reader.isComplete) await this.#receive(signal);
    }
  }

  /** Gives a server that has accepted a request early a moment to take the rest of it. */
  async finishSending(signal: AbortSignal): Promise<void> {
    const until = process.uptime() + SECONDS_TO_FINISH_SENDING;
    while (this.#stream.isSending() && process.uptime() < until) {
      await sleep(SECONDS_BETWEEN_LOOKS * 1000, undefined, { signal });
    }
  }

  mayBeKept(): boolean {
    return this.reader.isPersistent() && !this.#stream.isSending();
  }

  /**
   * Whether the last reply has ended, with nothing after it and the connection still open.
   *
   * An event stream is left at its last event, so its end may have come since.
   */
  async isClean(): Promise<boolean> {
    try {
      for (let reads = 0; reads < MOST_LATE_READS; reads++) {
        while (this.reader.nextPiece().length > 0);
        const data = await this.#stream.read(false);
        if (!data?.length) return data === null && this.reader.surplus()?.length === 0;
        this.reader.feed(data);
      }
    } catch {}
    return false;
  }

  close(): void {
    this.#stream.close();
  }

  async #receive(signal: AbortSignal): Promise<void> {
    let data: Buffer | null;
    try {
      data = await closingOnAbort(this.#stream, signal, () => this.#stream.read());
    } catch (error) {
      if (error instanceof Failure || signal.aborted) throw error;
      logCause("the connection broke", error);
      return this.reader.end(true);
    }
    if (data?.length) return this.reader.feed(data);
    try {
      this.reader.end(false);
    } catch (error) {
      log("the connection broke: the other side closed it");
      throw error;
    }
  }
}

/** Closing is what ends a wait for a stream. */
export async function closingOnAbort<T>(
  stream: Stream,
  signal: AbortSignal,
  work: () => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  const close = () => stream.close();
  signal.addEventListener("abort", close);
  try {
    return await work();
  } finally {
    signal.removeEventListener("abort", close);
  }
}
