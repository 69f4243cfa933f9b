/** A snapshot that this engine is able to run. */

import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { logCause } from "./debug.ts";
import { UsageError } from "./errors.ts";
import { openByOffset } from "./offsets.ts";
import type { Corpus, Spec } from "./spec/index.ts";
import { type Index, IndexUnreadable, WholeIndex } from "./values/corpus.ts";
import { member, parse } from "./values/json.ts";
import { VERSION } from "./version.ts";

export const FORMAT = 1;
export const REVISION = 2;

// A snapshot wraps its author's values in templates, so it nests deeper than they may. `JSON.parse`
// does not recurse, and measuring the depth would take longer than reading the text.
export const MAX_DEPTH = Number.POSITIVE_INFINITY;
// The last key. No string holds a line break, so only the key itself can start a line like this.
const CORPORA = '\n"corpora":';
const FIRST_READ_BYTES = 64 * 1024;

/**
 * A compiled workflow (`spec.json`) and its digest, which a `Pipeline` runs.
 *
 * Making one throws `UsageError` if it needs a later engine. With a `path`, the corpora are not in
 * `spec`: they stay in that file until a search.
 */
export class Snapshot {
  readonly spec: Spec;
  readonly digest: string;
  readonly revision: number;
  /** @internal */
  readonly path: string | URL | null;
  #corpora: Record<string, Corpus>;

  constructor(spec: Spec, digest: string, path: string | URL | null = null) {
    if (spec.format > FORMAT || release(spec.engine.minimum) > release(VERSION)) {
      throw new UsageError(
        `This snapshot needs twincast ${spec.engine.minimum} or later, ` +
          `and this engine is ${VERSION}. Upgrade the engine.`,
      );
    }
    this.spec = spec;
    this.digest = digest;
    this.revision = spec.revision ?? 1;
    this.path = path;
    this.#corpora = spec.corpora;
  }

  /** Reads a `spec.json`, and trusts `digest`. Throws `UsageError` if the file is damaged. */
  static open(path: string | URL, digest: string): Snapshot {
    let spec: Spec;
    try {
      spec = parse(readWithoutCorpora(path), MAX_DEPTH) as Spec;
    } catch (cause) {
      throw new UsageError("The package's spec.json is damaged. Install it again.", { cause });
    }
    return new Snapshot(spec, digest, path);
  }

  /** The index under `key`. Null if the file is damaged, or no longer has that index. */
  corpus(key: string): Corpus | null {
    if (Object.keys(this.#corpora).length === 0 && this.path !== null) {
      try {
        this.#corpora = { ...JSON.parse(readFileSync(this.path, "utf8")).corpora };
      } catch (error) {
        logCause("cannot read the index", error);
        return null;
      }
    }
    return member(this.#corpora, key) ?? null;
  }

  /** @internal The index under `key`, for one search. Throws `IndexUnreadable`. */
  index(key: string): Index {
    if (Object.keys(this.#corpora).length === 0 && this.path !== null) {
      const index = openByOffset(this.path, key);
      if (index !== null) return index;
    }
    const corpus = this.corpus(key);
    if (corpus === null) throw new IndexUnreadable();
    return new WholeIndex(corpus);
  }
}

function readWithoutCorpora(path: string | URL): string {
  const file = openSync(path, "r");
  try {
    let start = Buffer.alloc(0);
    for (;;) {
      const more = Buffer.allocUnsafe(start.length + FIRST_READ_BYTES);
      const count = readSync(file, more);
      if (count === 0) return start.toString();
      start = Buffer.concat([start, more.subarray(0, count)]);
      const end = start.indexOf(CORPORA);
      if (end >= 0) return `${start.toString("utf8", 0, end)}${CORPORA}{}}`;
    }
  } finally {
    closeSync(file);
  }
}

/** Text that sorts as the release numbers do. */
function release(version: string): string {
  const numbers = version.replace(/-.*/, "").split(".");
  return numbers.map((number) => number.padStart(9, "0")).join(".");
}
