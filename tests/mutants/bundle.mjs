/**
 * Prints the Node engine with its player as one script. Standard input has the text to take for
 * some files, by their paths. Those are all loaded at the start, whether the engine needs them or not.
 */

import { createRequire } from "node:module";
import { join } from "node:path";
import { json } from "node:stream/consumers";

const here = import.meta.dirname;
const { build } = createRequire(join(here, "../../node-runtime/package.json"))("esbuild");
const sources = await json(process.stdin);

function replace({ onLoad }) {
  onLoad(
    { filter: /\.ts$/ },
    ({ path }) => sources[path] && { contents: sources[path], loader: "ts" },
  );
}

const imports = Object.keys(sources).map((path) => `import ${JSON.stringify(path)};`);
const contents = `export { Player } from "./players/player.ts"; ${imports.join("")}`;
const { outputFiles } = await build({
  stdin: { contents, resolveDir: here },
  plugins: [{ name: "mutants", setup: replace }],
  bundle: true,
  format: "cjs",
  platform: "node",
  ignoreAnnotations: true,
  logLevel: "error",
  write: false,
});
process.stdout.write(outputFiles[0].text);
