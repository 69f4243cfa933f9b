/**
 * A workflow as an application imports it.
 *
 * A bundler takes along what is imported and leaves behind what is read from a path. So the snapshot
 * comes as modules. Only the interpreters are looked for on disk, and a large index if no bundler
 * was at work.
 */

import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { logCause } from "../debug.ts";
import { UsageError } from "../errors.ts";
import { MAX_DEPTH, Snapshot } from "../snapshot.ts";
import type { Corpus, Spec } from "../spec/index.ts";
import { member, parse } from "../values/json.ts";

/** Each loads a JSON file of the package when it is called. */
type Loaders = {
  /** The snapshot less its corpora. It is text, since a JSON module would round big integers. */
  embedded: () => { digest: string; text: string };
  /** The whole `spec.json`, if it has corpora. */
  whole?: () => Pick<Spec, "corpora">;
  /** The package's folder, if the package has offsets and Node has loaded it from there. */
  folder?: string;
};

/** The interpreters that a package was built with. */
type Carried = {
  /** The package's name on npm. */
  name: string;
  /** By language. */
  digests: Record<string, string>;
  /** The URL or path of the file that the package's code is in, which may be a bundle. */
  file: string | null;
};

class EmbeddedSnapshot extends Snapshot {
  readonly #whole: Loaders["whole"];

  constructor(spec: Spec, digest: string, { whole, folder }: Loaders) {
    super(spec, digest, folder ? join(folder, "spec.json") : null);
    this.#whole = whole;
  }

  override corpus(key: string): Corpus | null {
    try {
      return member(this.#whole?.().corpora ?? {}, key) ?? null;
    } catch (error) {
      logCause("cannot read the index", error);
      return null;
    }
  }
}

/** Leaves the corpora unloaded until a search. Throws `UsageError` if the package is damaged. */
export function openEmbedded(loaders: Loaders): Snapshot {
  let spec: Spec;
  try {
    spec = parse(loaders.embedded().text, MAX_DEPTH) as Spec;
  } catch (cause) {
    throw new UsageError("The package's embedded.json is damaged. Install it again.", { cause });
  }
  return new EmbeddedSnapshot(spec, loaders.embedded().digest, loaders);
}

/**
 * The folder of interpreters: `chosen`, or else the one beside the package's code.
 *
 * Throws `UsageError` unless it has the package's own. A copy is easily forgotten, or left as it was
 * at an upgrade, and a run would find that out only after it had paid for requests.
 */
export function locateInterpreters({ name, digests, file }: Carried, chosen: unknown): string {
  if (chosen != null && typeof chosen !== "string") {
    throw new UsageError("The option interpreters must be text: the path of a folder.");
  }
  const path = file?.startsWith("file:") ? fileURLToPath(file) : file;
  const folder = resolve(chosen ?? join(path === null ? "." : join(path, ".."), "interpreters"));
  for (const [language, digest] of Object.entries(digests)) {
    const found = statedDigest(join(folder, language));
    if (found === digest) continue;
    const cause = found === null ? "is missing from" : "is of another build in";
    throw new UsageError(
      `${name} runs ${language} code, and its interpreter ${cause} ${folder}. ` +
        `Copy the folder node_modules/${name}/interpreters to that path, or name a copy with ` +
        "buildPipeline({ interpreters }). If you use no bundler, install the package again.",
    );
  }
  return folder;
}

/** The module is compared with this digest when it is loaded. */
function statedDigest(folder: string): unknown {
  if (!existsSync(join(folder, "interpreter.wasm"))) return null;
  try {
    return JSON.parse(readFileSync(join(folder, "interpreter.json"), "utf8")).digest;
  } catch {
    return null;
  }
}
