/** Loads the host functions that `--tools` names. */

import { Console } from "node:console";
import { accessSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { pathToFileURL } from "node:url";
import { UsageError } from "../../errors.ts";
import { lentMember } from "../../options.ts";
import { hostFunctions, type Spec } from "../../spec/index.ts";
import { type HostFunction, messageOf } from "../../world/functions.ts";
import { standardOutput } from "./console.ts";

/** What the module has under the functions' names. It is the path of an ES or CommonJS module. */
export async function loadFunctions(spec: Spec, module: string): Promise<object> {
  printElsewhere();
  let loaded: object;
  try {
    loaded = await importFile(module);
  } catch (error) {
    const kind = error instanceof Error ? error.name : "Error";
    throw new UsageError(`--tools cannot load ${module}: ${kind}: ${messageOf(error)}`);
  }
  const names = [...hostFunctions(spec).keys()];
  const functions = new Map(names.map((name) => [name, functionIn(loaded, name)]));
  const missing = names.filter((name) => functions.get(name) === null);
  if (missing.length > 0) {
    throw new UsageError(`${module} lacks these functions: ${missing.join(", ")}. Add them to it.`);
  }
  return Object.fromEntries(functions);
}

/** Bundlers make `require` of an `import()` that they see, and that loads no top-level await. */
function importFile(path: string): Promise<object> {
  // The loader's own message would name a file of the engine, and not the fault in the path.
  accessSync(path);
  return new Function("url", "return import(url)")(pathToFileURL(path).href);
}

/** A tool's name may have a hyphen, and a function's cannot. */
function functionIn(module: object, name: string): HostFunction | null {
  const exported = lentMember(module, "default");
  // An ES module that was compiled to CommonJS has its default export one level further in.
  const holders = [module, exported, lentMember(exported, "default")];
  for (const spelling of [name, name.replaceAll("-", "_")]) {
    const members = holders.map((holder) => lentMember(holder, spelling));
    const found = members.find((member) => typeof member === "function");
    // Node also lists the methods of `module.exports` by name, but they belong to that object.
    if (found) return found.bind(holders[members.lastIndexOf(found)]);
  }
  return null;
}

/** What the functions print must not mix with results or with the messages of MCP. */
function printElsewhere(): void {
  standardOutput();
  Object.defineProperty(process, "stdout", { get: () => process.stderr });
  Object.assign(console, new Console(process.stderr));
  syncBuiltinESMExports();
}
