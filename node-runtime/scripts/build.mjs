/**
 * `npm run build`: bundles the engine into dist/, with its types and third-party licences.
 *
 * dist/engine.json holds the whole npm package as `{path: text}`. The compiler reads only that
 * file, so one rename replaces the engine and no reader can see parts of two builds.
 */

import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, posix, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { build, transform } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const ENTRIES = { index: "src/index.ts", command: "src/serve/command.ts" };
const TARGET = "node20.19";
const COPIED_PACKAGE = /^\/\/#region .*(node_modules\/(?:@[^/]+\/)?[^/]+)/gm;

// Bundled CommonJS code requires Node's own modules, and an ES module has no `require`.
const DEFINE_REQUIRE =
  'import { createRequire as __createRequire } from "node:module";\n' +
  "const require = __createRequire(import.meta.url);\n";

function readText(...parts) {
  return fs.readFileSync(join(...parts), "utf8").replaceAll("\r\n", "\n");
}

function packagePath(path) {
  return relative(root, path).replaceAll(sep, "/");
}

/** The folders of the installed packages that have code in an output file. */
function bundledPackages(output) {
  return Object.keys(output.inputs).flatMap(
    (input) => input.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
  );
}

/**
 * The MCP SDK has copies of other packages inside it, marked by comments and without their
 * licences. Those packages are development dependencies here for their licence files alone.
 */
function copiedPackages(output) {
  return Object.entries(output.inputs)
    .filter(([input, { bytesInOutput }]) => input.includes("node_modules/") && bytesInOutput > 0)
    .flatMap(([input]) => [...readText(root, input).matchAll(COPIED_PACKAGE)])
    .map((match) => match[1]);
}

function licenceNotice(folder) {
  const { name, version } = JSON.parse(readText(root, folder, "package.json"));
  const files = fs.readdirSync(join(root, folder)).sort();
  const licences = files.filter((file) => /^(licen[cs]e|notice)/i.test(file));
  if (licences.length === 0) throw new Error(`${name} has no licence file to ship with its code.`);
  const texts = licences.map((file) => readText(root, folder, file).trim());
  return `${name} ${version}\n\n${texts.join("\n\n")}\n`;
}

/** The engine's own code stays readable; only chunks with third-party code are minified. */
async function bundleCode() {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: ENTRIES,
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    platform: "node",
    format: "esm",
    target: TARGET,
    legalComments: "none",
    metafile: true,
    write: false,
  });
  const files = {};
  const packages = new Set();
  for (const file of outputFiles) {
    const path = packagePath(file.path);
    const output = metafile.outputs[path];
    const bundled = [...bundledPackages(output), ...copiedPackages(output)];
    for (const folder of bundled) packages.add(folder);
    let code = file.text;
    if (bundled.length > 0) {
      ({ code } = await transform(code, { minify: true, format: "esm", target: TARGET }));
    }
    files[path] = code.includes("Dynamic require of") ? DEFINE_REQUIRE + code : code;
  }
  const notices = [...packages].sort().map(licenceNotice);
  files["dist/THIRD-PARTY-LICENSES.txt"] = notices.join(`\n${"-".repeat(80)}\n\n`);
  return files;
}

/** Only the declarations that an entry point reaches are kept. Checking is `tsc`'s own task. */
async function declareTypes() {
  const folder = fs.mkdtempSync(join(tmpdir(), "twincast-types-"));
  try {
    const typescript = join(root, "node_modules", "typescript");
    const tsc = join(typescript, JSON.parse(readText(typescript, "package.json")).bin.tsc);
    await promisify(execFile)(
      process.execPath,
      [tsc, "--project", "tsconfig.types.json", "--outDir", folder],
      { cwd: root },
    );
    const files = {};
    const modules = new Set(Object.values(ENTRIES).map((entry) => entry.slice(4, -3)));
    for (const module of modules) {
      const text = readText(folder, `${module}.d.ts`);
      files[`dist/types/${module}.d.ts`] = text.replace(/"(\.[^"]+)\.ts"/g, (_, imported) => {
        modules.add(posix.join(posix.dirname(module), imported));
        return `"${imported}.js"`;
      });
    }
    return files;
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

function describePackage() {
  const { scripts, devDependencies, ...published } = JSON.parse(readText(root, "package.json"));
  return {
    "package.json": `${JSON.stringify(published, null, 2)}\n`,
    LICENSE: readText(root, "..", "LICENSE"),
  };
}

function replaceFile(path, text) {
  const target = join(root, path);
  if (fs.existsSync(target) && readText(target) === text) return;
  const aside = `${target}.${process.pid}.tmp`;
  fs.mkdirSync(dirname(target), { recursive: true });
  fs.writeFileSync(aside, text);
  fs.renameSync(aside, target);
}

function removeStaleFiles(current) {
  for (const name of fs.readdirSync(join(root, "dist"), { recursive: true })) {
    const path = join(root, "dist", name);
    if (/\.(js|ts)$/.test(name) && !(packagePath(path) in current)) {
      fs.rmSync(path, { force: true });
    }
  }
}

const [code, types] = await Promise.all([bundleCode(), declareTypes()]);
const built = { ...code, ...types };
for (const [path, text] of Object.entries(built)) replaceFile(path, text);
replaceFile("dist/engine.json", JSON.stringify({ ...describePackage(), ...built }));
removeStaleFiles(built);
