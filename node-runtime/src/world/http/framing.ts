/**
 * Reads an HTTP/1.1 reply from its bytes: https://www.rfc-editor.org/rfc/rfc9112.
 *
 * The two languages' libraries accept different replies, so each engine has this reader instead. It
 * does no input or output, and gives the same result wherever the bytes are cut.
 */

import { Failure } from "../failure.ts";

const HEAD_BYTES = 100 * 1024;
const STATUS_LINE = /^HTTP\/([0-9]\.[0-9])[ \t]+([1-9][0-9][0-9])(?:[ \t]|$)/;
const FIELD_NAME = /^([!#$%&'*+.^_`|~0-9A-Za-z-]+)[ \t]*:/;
const LENGTH = /^0*([0-9]{1,15})$/;
const BLANKED = /[\r\0]/g;
const CHUNK_SIZE = /^[ \t]*0*([0-9A-Fa-f]{1,12})[ \t]*(?:;|$)/;

/**
 * A reply's status and headers, of which the first of each name counts.
 *
 * `content-encoding` lists every coding that is left to undo, in the order of their application.
 */
export type Head = { status: number; headers: Map<string, string> };

/**
 * Reads one reply to `method`. Feed it bytes, and take the head and then the body's pieces.
 *
 * `hasBegun` says that a status line has started, and `isComplete` that the whole body has.
 */
export class ReplyReader {
  hasBegun = false;
  isComplete = false;
  readonly #method: string;
  #unread: Buffer = Buffer.alloc(0);
  #allowance = HEAD_BYTES;
  #version = "";
  #status = 0;
  #fields: [string, string][] = [];
  #expecting: "head" | "data" | "size" | "chunk" | "chunk end" | "close" = "head";
  #missing = 0;
  #isPersistent = false;

  constructor(method: string) {
    this.#method = method;
  }

  feed(data: Buffer): void {
    this.#unread = this.#unread.length === 0 ? data : Buffer.concat([this.#unread, data]);
  }

  /** The final head, past any interim ones. Null if more bytes are needed. */
  nextHead(): Head | null {
    while (true) {
      if (!this.#status && !this.#mayBeStatusLine()) throw malformed("not_http");
      this.hasBegun ||= this.#unread.toString("latin1", 0, 5) === "HTTP/";
      const line = this.#nextLine("long_head");
      if (line === null) return null;
      if (!this.#status) this.#readStatus(line);
      else if (line) this.#readField(line);
      else if (this.#status === 101) throw malformed("not_http");
      else if (this.#status < 200) [this.#status, this.#fields] = [0, []];
      else return this.#frame();
    }
  }

  /** More of the body. It is empty if the body is complete, or more bytes are needed. */
  nextPiece(): Buffer {
    while (["size", "chunk end"].includes(this.#expecting) && !this.isComplete) {
      const line = this.#nextLine("bad_chunk");
      if (line === null) return Buffer.alloc(0);
      this.#readChunkLine(line);
    }
    if (this.#expecting === "close") return this.#take(this.#unread.length);
    const piece = this.#take(this.#missing);
    this.#missing -= piece.length;
    if (this.#missing === 0 && this.#expecting === "chunk") this.#expecting = "chunk end";
    else if (this.#missing === 0) this.isComplete = true;
    return piece;
  }

  /** Takes note that no more bytes will come, and fails if the reply needs them. */
  end(wasReset: boolean): void {
    // A server that refuses a request before it has read it resets the connection by closing it.
    if (this.#expecting !== "close" || (wasReset && this.#status < 400)) {
      throw new Failure("connection_lost");
    }
    this.isComplete = true;
  }

  /** Whether the head allows another request on this connection. */
  isPersistent(): boolean {
    return this.#isPersistent;
  }

  /** What came after the reply. Null while the end of the reply is not yet in sight. */
  surplus(): Buffer | null {
    if (!this.isComplete) return null;
    if (this.#expecting !== "size") return this.#unread;
    // The body is whole with its last chunk, so trailers are neither awaited nor read.
    return this.#unread.toString("latin1", 0, 2) === "\r\n" ? this.#unread.subarray(2) : null;
  }

  #mayBeStatusLine(): boolean {
    const start = this.#unread.toString("latin1", 0, 5);
    return "HTTP/".startsWith(start) || "\r\n".startsWith(start.slice(0, 2)) || start[0] === "\n";
  }

  #nextLine(causeIfLong: string): string | null {
    const end = this.#unread.indexOf(0x0a);
    if (end === -1 || end >= this.#allowance) {
      if (this.#unread.length >= this.#allowance) throw malformed(causeIfLong);
      return null;
    }
    this.#allowance -= end + 1;
    const line = this.#unread.toString("utf8", 0, this.#unread[end - 1] === 0x0d ? end - 1 : end);
    this.#unread = this.#unread.subarray(end + 1);
    return line.replace(BLANKED, " ");
  }

  #take(size: number): Buffer {
    const taken = this.#unread.subarray(0, size);
    this.#unread = this.#unread.subarray(size);
    return taken;
  }

  #readStatus(line: string): void {
    if (!line) return;
    const [, version, status] = STATUS_LINE.exec(line) ?? [];
    if (version === undefined) throw malformed("not_http");
    [this.#version, this.#status] = [version, Number(status)];
  }

  #readField(line: string): void {
    if (line[0] === " " || line[0] === "\t") {
      // A folded line continues the field before it. With none before it, it is passed over.
      const last = this.#fields.at(-1);
      if (last) last[1] += ` ${trim(line)}`;
      return;
    }
    const [start = "", name] = FIELD_NAME.exec(line) ?? [];
    if (name === undefined) throw malformed("bad_header");
    this.#fields.push([name.toLowerCase(), line.slice(start.length)]);
  }

  /** Finds where the body ends: https://www.rfc-editor.org/rfc/rfc9112#section-6.3. */
  #frame(): Head {
    const headers = new Map<string, string>();
    for (const [name, value] of this.#fields) {
      if (!headers.has(name)) headers.set(name, trim(value));
    }
    const transfer = this.#list("transfer-encoding").filter((each) => each !== "identity");
    const compressions = transfer.filter((each) => each !== "chunked");
    headers.set("content-encoding", [...this.#list("content-encoding"), ...compressions].join());
    const hasLength = headers.has("content-length");
    this.#isPersistent = this.#version === "1.1" && !this.#list("connection").includes("close");
    this.#allowance = HEAD_BYTES;
    this.#expecting = "data";
    if (this.#hasNoBody()) {
      // A server that declares a body here might send it, too.
      this.#isPersistent &&=
        transfer.length === 0 && (headers.get("content-length") ?? "0") === "0";
    } else if (transfer.includes("chunked")) {
      if (transfer.indexOf("chunked") < compressions.length) throw malformed("bad_chunk");
      this.#expecting = "size";
      this.#isPersistent &&= !hasLength;
    } else if (hasLength && transfer.length === 0) {
      this.#missing = oneLength(this.#list("content-length"));
    } else {
      this.#expecting = "close";
      this.#isPersistent = false;
    }
    this.isComplete = this.#expecting === "data" && this.#missing === 0;
    return { status: this.#status, headers };
  }

  #list(wanted: string): string[] {
    const values = this.#fields.filter((field) => field[0] === wanted).map(([, value]) => value);
    if (values.length === 0) return [];
    return values.join().toLowerCase().split(",").map(trim).filter(Boolean);
  }

  #hasNoBody(): boolean {
    // Of a proxy's answer only the status is wanted.
    return ["HEAD", "CONNECT"].includes(this.#method) || [204, 304].includes(this.#status);
  }

  #readChunkLine(line: string): void {
    this.#allowance = HEAD_BYTES;
    if (this.#expecting === "chunk end") {
      if (line) throw malformed("bad_chunk");
      this.#expecting = "size";
      return;
    }
    const [, digits] = CHUNK_SIZE.exec(line) ?? [];
    if (digits === undefined) throw malformed("bad_chunk");
    this.#missing = Number.parseInt(digits, 16);
    if (this.#missing === 0) this.isComplete = true;
    else this.#expecting = "chunk";
  }
}

function oneLength(declared: string[]): number {
  const lengths = new Set(declared.map((each) => Number(LENGTH.exec(each)?.[1] ?? -1)));
  if (lengths.size !== 1 || lengths.has(-1)) throw malformed("bad_length");
  return [...lengths][0] as number;
}

function trim(text: string): string {
  return text.replace(/^[ \t]+|(?<![ \t])[ \t]+$/g, "");
}

function malformed(cause: string): Failure {
  return new Failure("connection_lost", { cause });
}
