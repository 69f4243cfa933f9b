/**
 * Loads the engine for a package's command, with the bytecode that an earlier start has kept.
 *
 * Compiling is most of what a start costs, and V8's bytecode fits only one build of Node, so no
 * package can ship it. This file is bundled by itself, since it runs before the engine is loaded.
 */

import { readFileSync } from "node:fs";
import { createRequire, Module } from "node:module";
import { basename, dirname, join } from "node:path";
import { Script } from "node:vm";
import { readBytecode, storeBytecode } from "./bytecode.ts";

// Each of these runs other functions, and so has bytecode of its own.
const CACHED_COMMANDS = ["run", "mcp"];
// A smaller file is compiled sooner than its bytecode is found.
const LEAST_CACHED_BYTES = 32 * 1024;
const WRAPPER_START = Buffer.from("(function (module, require) {");
const WRAPPER_END = Buffer.from("\n})");

/** Gives what `engine.cjs` exports. A later `require` of the engine gets the same classes. */
export function loadEngine(command = "mcp"): unknown {
  const path = join(__dirname, "engine.cjs");
  // The variable is Node's own, for the cache that Node 22 has.
  if (!CACHED_COMMANDS.includes(command) || process.env.NODE_DISABLE_COMPILE_CACHE) {
    return require(path);
  }
  return load(path, `${command}-${process.version}-${process.arch}`);
}

/** Does for a file of the engine what `require` does. */
function load(path: string, variant: string): unknown {
  const loaded = require.cache[path];
  if (loaded) return loaded.exports;
  const source = readFileSync(path);
  // Only Node's own loader can give a file `import()`.
  if (source.includes("import(")) return createRequire(path)(path);
  const module = Object.assign(new Module(path), { filename: path, loaded: true });
  const requireChunk = (name: string) => load(join(dirname(path), name), variant);
  require.cache[path] = module;
  compile(path, source, variant).runInThisContext()(module, requireChunk);
  return module.exports;
}

function compile(filename: string, source: Buffer, variant: string): Script {
  const code = Buffer.concat([WRAPPER_START, source, WRAPPER_END]).toString();
  if (source.length < LEAST_CACHED_BYTES) return new Script(code, { filename });
  const name = `${basename(filename, ".cjs")}-${variant}`;
  const cachedData = readBytecode(name, source);
  const script = new Script(code, { filename, cachedData });
  if (cachedData === undefined || script.cachedDataRejected) {
    // By the end, V8 has also compiled the functions that were called.
    process.on("exit", (exitCode) => {
      if (exitCode === 0) storeBytecode(name, source, () => script.createCachedData());
    });
  }
  return script;
}
