/**
 * Has Stryker find the mutants of some files, and put each behind a switch:
 * `node instrument.mjs FILE...`. It prints the mutants, and the files as they then are.
 */

import { readFileSync } from "node:fs";
import { Instrumenter } from "@stryker-mutator/instrumenter";

const silence = { debug() {}, info() {}, warn() {}, isDebugEnabled: () => false };
const given = process.argv
  .slice(2)
  .map((name) => ({ name, mutate: true, content: readFileSync(name, "utf8") }));
const options = { plugins: null, excludedMutations: [], ignorers: [], noHeader: true };
const { files, mutants } = await new Instrumenter(silence).instrument(given, options);

/** Stryker's switches and counters are calls. These forms cost next to nothing. */
function inlined(content) {
  const marks = (numbers) => numbers.match(/\d+/g).map((each) => `reachedMutants[${each}] = `);
  return content
    .replace(/stryMutAct_9fa48\("(\d+)"\)/g, "(activeMutant === $1)")
    .replace(/stryCov_9fa48\(([^)]*)\)/g, (_, numbers) => `(${marks(numbers).join("")}1)`);
}

const sources = Object.fromEntries(files.map(({ name, content }) => [name, inlined(content)]));
process.stdout.write(JSON.stringify({ sources, mutants }));
