/** A snapshot that this engine is able to run. */

import { readFileSync } from "node:fs";
import { UsageError } from "./errors.ts";
import type { Spec } from "./spec/index.ts";
import { parse } from "./values/json.ts";
import { VERSION } from "./version.ts";

export const FORMAT = 1;

// A snapshot wraps its author's values in templates, so it nests deeper than they may.
const MAX_DEPTH = 300;

export class Snapshot {
  readonly spec: Spec;
  readonly digest: string;

  constructor(spec: Spec, digest: string) {
    if (spec.format > FORMAT || release(spec.engine.minimum) > release(VERSION)) {
      throw new UsageError(
        `This snapshot needs twincast ${spec.engine.minimum} or later, ` +
          `and this engine is ${VERSION}. Upgrade the engine.`,
      );
    }
    this.spec = spec;
    this.digest = digest;
  }

  static open(path: string | URL, digest: string): Snapshot {
    let spec: Spec;
    try {
      spec = parse(readFileSync(path, "utf8"), MAX_DEPTH) as Spec;
    } catch {
      throw new UsageError("The package's spec.json is damaged. Install it again.");
    }
    return new Snapshot(spec, digest);
  }
}

/** Text that sorts as the release numbers do. */
function release(version: string): string {
  const numbers = version.replace(/-.*/, "").split(".");
  return numbers.map((number) => number.padStart(9, "0")).join(".");
}
