/**
 * Undoes gzip and deflate as the bytes arrive, in steps that leave the event loop free.
 *
 * The two languages' libraries differ on what may follow a gzip member, so each engine reads the
 * format itself, and leaves only the deflate data to zlib: https://www.rfc-editor.org/rfc/rfc1952.
 */

import type { Inflate } from "node:zlib";
import { log } from "../../debug.ts";
import { Failure } from "../failure.ts";

const CODINGS = ["gzip", "x-gzip", "deflate"];
// One step gives at most about a thousand times as much.
const STEP_BYTES = 8192;
const GZIP_START = Buffer.from([0x1f, 0x8b, 0x08]);
const [HEADER_CHECK, EXTRA, NAME, COMMENT] = [2, 4, 8, 16];

/** Bytes that can be looked at before they are used. */
class Input {
  readonly #pieces: AsyncIterator<Buffer>;
  readonly #signal: AbortSignal;
  #unread = Buffer.alloc(0);

  constructor(pieces: AsyncIterable<Buffer>, signal: AbortSignal) {
    this.#pieces = pieces[Symbol.asyncIterator]();
    this.#signal = signal;
  }

  /** The next bytes. They are fewer than `least` only at the end. */
  async peek(least: number, most: number): Promise<Buffer> {
    this.#signal.throwIfAborted();
    while (this.#unread.length < least) {
      const { done, value } = await this.#pieces.next();
      if (done) break;
      this.#unread = Buffer.concat([this.#unread, value]);
    }
    return this.#unread.subarray(0, most);
  }

  skip(size: number): void {
    this.#unread = this.#unread.subarray(size);
  }

  async take(size: number): Promise<Buffer> {
    const taken = await this.peek(size, size);
    if (taken.length < size) throw damaged();
    this.skip(size);
    return taken;
  }
}

/** zlib's stream, read one step at a time. */
class Inflater {
  readonly #stream: Inflate;
  readonly #pieces: Buffer[] = [];
  #settle = (_error?: unknown) => {};

  constructor(isWrapped: boolean) {
    const zlib = process.getBuiltinModule("node:zlib");
    this.#stream = isWrapped ? zlib.createInflate() : zlib.createInflateRaw();
    this.#stream.on("data", (piece) => this.#pieces.push(piece));
    this.#stream.on("error", (error) => this.#settle(error)).on("end", () => this.#settle());
  }

  /** How many bytes of all the steps were deflate data. */
  get used(): number {
    return this.#stream.bytesWritten;
  }

  /** What the step holds, or null if it is damaged. An empty step says that no more follow. */
  async read(step: Buffer): Promise<Buffer | null> {
    const error = await new Promise((resolve) => {
      this.#settle = resolve;
      if (step.length > 0) this.#stream.write(step, resolve);
      else this.#stream.end();
    });
    return error ? null : Buffer.concat(this.#pieces.splice(0));
  }

  close(): void {
    this.#stream.destroy();
  }
}

/** Undoes one coding. An empty body needs none, and what follows the data is passed over. */
export async function* decompress(
  pieces: AsyncIterable<Buffer>,
  coding: string,
  signal: AbortSignal,
): AsyncGenerator<Buffer> {
  const source = new Input(pieces, signal);
  const start = await source.peek(2, 2);
  if (start.length === 0) return;
  if (!CODINGS.includes(coding)) {
    log(`the content coding ${coding} is not supported`);
    throw new Failure("undecodable", { cause: "coding" });
  }
  yield* coding === "deflate" ? inflate(source, isWrapped(start)) : gunzip(source);
  while ((await source.peek(1, 1)).length > 0) source.skip(Number.POSITIVE_INFINITY);
}

/** Whether zlib's header is there, which some servers omit: RFC 9110, section 8.4.1.2. */
function isWrapped([first = 0, second = 0]: Buffer): boolean {
  return (first & 0x8f) === 0x08 && (first * 256 + second) % 31 === 0;
}

async function* gunzip(source: Input): AsyncGenerator<Buffer> {
  const { crc32 } = process.getBuiltinModule("node:zlib");
  do {
    await skipHeader(source);
    let [checksum, size] = [0, 0];
    for await (const piece of inflate(source, false)) {
      [checksum, size] = [crc32(piece, checksum), size + piece.length];
      yield piece;
    }
    const trailer = await source.take(8);
    if (trailer.readUInt32LE(0) !== checksum || trailer.readUInt32LE(4) !== size) throw damaged();
  } while (GZIP_START.equals(await source.peek(3, 3)));
}

async function skipHeader(source: Input): Promise<void> {
  const header = await source.take(10);
  if (!GZIP_START.equals(header.subarray(0, 3))) throw damaged();
  const flags = header.readUInt8(3);
  if (flags & EXTRA) await source.take((await source.take(2)).readUInt16LE());
  for (const flag of [NAME, COMMENT]) {
    if (flags & flag) await skipText(source);
  }
  if (flags & HEADER_CHECK) await source.take(2);
}

async function skipText(source: Input): Promise<void> {
  while (true) {
    const text = await source.peek(1, STEP_BYTES);
    if (text.length === 0) throw damaged();
    if (text.includes(0)) return source.skip(text.indexOf(0) + 1);
    source.skip(text.length);
  }
}

async function* inflate(source: Input, isWrapped: boolean): AsyncGenerator<Buffer> {
  const inflater = new Inflater(isWrapped);
  // Node cannot copy an inflater, so the way back to before a step is to read these again.
  let earlier = Buffer.alloc(0);
  try {
    for (let hasEnded = false; !hasEnded; ) {
      const step = await source.peek(1, STEP_BYTES);
      const start = inflater.used;
      const piece = await inflater.read(step);
      if (piece === null) {
        yield await beforeDamage(earlier.subarray(0, start), step, isWrapped);
        throw damaged();
      }
      if (inflater.used > earlier.length) earlier = Buffer.concat([earlier], inflater.used * 2);
      step.copy(earlier, start);
      const used = inflater.used - start;
      source.skip(used);
      // Node shows the end of the data only by leaving bytes unused.
      hasEnded = step.length === 0 || used < step.length;
      yield piece;
    }
  } finally {
    inflater.close();
  }
}

/**
 * What a step holds before its first bad byte.
 *
 * zlib drops all of a step that fails. So a stream's events would depend on how its bytes arrived.
 */
async function beforeDamage(earlier: Buffer, step: Buffer, isWrapped: boolean): Promise<Buffer> {
  const inflater = new Inflater(isWrapped);
  if (earlier.length > 0 && step.length > 0) await inflater.read(earlier);
  const sound: Buffer[] = [];
  for (const byte of step) {
    const piece = await inflater.read(Buffer.of(byte));
    if (piece === null) break;
    sound.push(piece);
  }
  inflater.close();
  return Buffer.concat(sound);
}

function damaged(): Failure {
  return new Failure("undecodable", { cause: "compression" });
}
