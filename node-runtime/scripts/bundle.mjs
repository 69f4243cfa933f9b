/**
 * The engine's code as it ships, laid out so that a command starts quickly.
 *
 * It is CommonJS, because Node's ES module loader is slow to start and evaluates every lazy export
 * of the built-in modules that it loads. All that a plain `run` needs is in one chunk, and whatever
 * else the source imports dynamically is loaded on demand. So is `node:crypto`, which is slow to
 * load and of no use in listing a tool: the source asks for it where it needs it.
 *
 * It calls `require` only for its own chunks, which an application's bundler resolves. A bundle that
 * is an ES module has no `require` for the built-in modules, so `process.getBuiltinModule` gets them.
 */

import { relative, resolve, sep } from "node:path";
import { build, transform } from "esbuild";

const TARGET = "node20.19";

const BUILT_IN = /\brequire(?=\("node:[\w/]+"\))/g;

const CORE = `
  export * from "./src/host/index.ts";
  import "./src/serve/cli/run.ts";
`;

const TESTING = `import "generated:core"; export * from "./src/testing/double.ts";`;

// The server SDK loads Ajv at every start, for `elicitInput` and `fromJsonSchema` alone. The engine
// calls neither: it validates with its own code, and its one form has no fields.
const SERVER_SHIMS = `
  export const process = globalThis.process;
  export class DefaultJsonSchemaValidator {
    getValidator() {
      throw new Error("The server's JSON Schema validator is not in this bundle.");
    }
  }
`;

/** Gives the code by path in the package, and the source files that have a part in it. */
export async function bundleEngine(root) {
  // esbuild splits only ES modules, so the chunks are converted afterwards.
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: { engine: "generated:core", testing: "generated:testing" },
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    platform: "node",
    format: "esm",
    target: TARGET,
    legalComments: "none",
    plugins: [layout(root)],
    metafile: true,
    write: false,
  });
  const files = { "dist/index.js": await moduleEntry(root) };
  const sources = [];
  for (const file of outputFiles) {
    const path = packagePath(root, file.path);
    const inputs = Object.entries(metafile.outputs[path].inputs)
      .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
      .map(([input]) => input);
    const isThirdParty = inputs.some((input) => input.includes("node_modules/"));
    files[path] = await toCommonJs(file.text, { minify: isThirdParty });
    sources.push(...inputs);
  }
  return { files, sources };
}

export function packagePath(root, path) {
  return relative(root, path).replaceAll(sep, "/");
}

/**
 * esbuild makes a chunk for each set of entry points that share a file. Every dynamic import is an
 * entry point, so each is made to import the whole core, which then stays in one piece.
 */
function layout(root) {
  const generated = (path, contents) => ({ path, namespace: "generated", pluginData: contents });
  return {
    name: "layout",
    setup(plugin) {
      plugin.onResolve({ filter: /^generated:core$/ }, () => generated("core", CORE));
      plugin.onResolve({ filter: /^generated:testing$/ }, () => generated("testing", TESTING));
      plugin.onResolve({ filter: /^@modelcontextprotocol\/server\/_shims$/ }, () =>
        generated("server-shims", SERVER_SHIMS),
      );
      plugin.onResolve({ filter: /^\..*\.ts$/ }, ({ kind, path, resolveDir }) => {
        if (kind !== "dynamic-import") return undefined;
        const source = packagePath(root, resolve(resolveDir, path));
        return generated(source, `import "generated:core"; export * from "./${source}";`);
      });
      plugin.onLoad({ filter: /./, namespace: "generated" }, ({ pluginData }) => ({
        contents: pluginData,
        resolveDir: root,
      }));
    },
  };
}

async function toCommonJs(text, { minify }) {
  const { code } = await transform(text, {
    format: "cjs",
    target: TARGET,
    banner: '"use strict";',
    minify,
    supported: { "dynamic-import": false },
    logOverride: { "empty-import-meta": "error" },
  });
  return code.replace(BUILT_IN, "process.getBuiltinModule");
}

/** The API as an ES module. It has no code of its own, so there is one copy of each class. */
async function moduleEntry(root) {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: ["src/index.ts"],
    format: "esm",
    metafile: true,
    write: false,
  });
  const names = Object.values(metafile.outputs)[0].exports.join(", ");
  return `import engine from "./engine.cjs";\n\nexport const { ${names} } = engine;\n`;
}
