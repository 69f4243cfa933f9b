/**
 * Searches an index where it lies in `spec.json`, reading only the blocks that a query needs.
 *
 * A second file says where the blocks are. docs/guides/retrieval.md describes its format.
 */

import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { logCause } from "./debug.ts";
import type { IndexRules } from "./spec/index.ts";
import { type Index, IndexUnreadable } from "./values/corpus.ts";
import { member } from "./values/json.ts";

const OFFSETS_SUFFIX = ".offsets";
const OFFSETS_FORMAT = 1;

const CHECKSUM_DIGITS = 16;

// Some members of a JSON array or object: their first byte, their length and their checksum.
type Block = [number, number, string];

/** Blocks in order, and the number of the passage or the term that each begins with. */
type Blocks<First> = { firsts: First[]; blocks: Block[] };

type CorpusOffsets = {
  passage_count: number;
  rules: Block;
  passages: Blocks<number>;
  postings: Blocks<string>;
};

/** An index for one search. It holds no file open, and keeps the blocks that it has read. */
class OffsetIndex implements Index {
  readonly rules: IndexRules;
  readonly passageCount: number;
  readonly #path: string;
  readonly #offsets: CorpusOffsets;
  readonly #parsed = new Map<number, unknown>();

  constructor(path: string, offsets: CorpusOffsets) {
    this.#path = path;
    this.#offsets = offsets;
    this.passageCount = offsets.passage_count;
    this.rules = this.#read(offsets.rules, "{", "}");
  }

  postings(term: string): string {
    const part = this.#offsets.postings;
    const at = bisect(part.firsts, term) - 1;
    if (at < 0) return "";
    const postings = this.#read<Record<string, string>>(part.blocks[at] as Block, "{", "}");
    return member(postings, term) ?? "";
  }

  passage(number: number): [string, string] {
    const part = this.#offsets.passages;
    const at = bisect(part.firsts, number) - 1;
    const passages = this.#read<[string, string][]>(part.blocks[at] as Block, "[", "]");
    return passages[number - (part.firsts[at] as number)] as [string, string];
  }

  #read<Parsed>(block: Block, opening: string, closing: string): Parsed {
    const [start, length, expected] = block;
    if (!this.#parsed.has(start)) {
      const content = Buffer.alloc(length);
      let file: number | undefined;
      try {
        file = openSync(this.#path, "r");
        readSync(file, content, 0, length, start);
      } catch (error) {
        refuse(error);
      } finally {
        if (file !== undefined) closeSync(file);
      }
      if (checksum(content) !== expected) {
        refuse(new Error(`${this.#path} has changed in the block at byte ${start}`));
      }
      this.#parsed.set(start, JSON.parse(opening + content.toString() + closing));
    }
    return this.#parsed.get(start) as Parsed;
  }
}

/**
 * The index under `key` in the snapshot `at` a path. Throws `IndexUnreadable`.
 *
 * Null if there are no offsets that this engine can use, and so the index must be read whole.
 */
export function openByOffset(at: string | URL, key: string): Index | null {
  const path = typeof at === "string" ? at : fileURLToPath(at);
  const name = path + OFFSETS_SUFFIX;
  let file: Buffer;
  try {
    file = readFileSync(name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return null;
    refuse(error);
  }
  const content = file.subarray(CHECKSUM_DIGITS + 1);
  if (`${checksum(content)}\n` !== file.toString("utf8", 0, CHECKSUM_DIGITS + 1)) {
    refuse(new Error(`${name} is damaged`));
  }
  const offsets = JSON.parse(content.toString());
  if (offsets.format !== OFFSETS_FORMAT) return null;
  if (!Object.hasOwn(offsets.corpora, key)) {
    refuse(new Error(`${name} belongs to another snapshot`));
  }
  return new OffsetIndex(path, offsets.corpora[key]);
}

function checksum(content: Buffer): string {
  const { createHash } = process.getBuiltinModule("node:crypto");
  return createHash("sha256").update(content).digest("hex").slice(0, CHECKSUM_DIGITS);
}

function refuse(cause: unknown): never {
  logCause("cannot read the index", cause);
  throw new IndexUnreadable(undefined, { cause });
}

/** How many of the sorted items do not come after `sought`. */
function bisect<Item>(sorted: Item[], sought: Item): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sought < (sorted[middle] as Item)) high = middle;
    else low = middle + 1;
  }
  return low;
}
