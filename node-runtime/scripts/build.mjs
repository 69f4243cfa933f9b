/**
 * `npm run build`: bundles the engine into dist/, with its types and third-party licences.
 * It also bundles the Markdown parser of the gateway's console.
 *
 * dist/engine.json holds the whole npm package as `{path: text}`. The compiler reads only that
 * file, so one rename replaces the engine and no reader can see parts of two builds.
 */

import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, posix } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { bundleAlone } from "./alone.mjs";
import { bundleEngine, packagePath } from "./bundle.mjs";
import { bundleMarkdown, MARKDOWN_FOLDER } from "./markdown.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const COPIED_PACKAGE = /^\/\/#region .*(node_modules\/(?:@[^/]+\/)?[^/]+)/gm;

function readText(...parts) {
  return fs.readFileSync(join(...parts), "utf8").replaceAll("\r\n", "\n");
}

/**
 * The folders of the packages that have code in a source file. The MCP SDKs have copies of other
 * packages inside them, marked by comments and without their licences. Those packages are
 * development dependencies here for their licence files alone.
 */
function packagesIn(source) {
  const folder = source.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/);
  if (folder === null) return [];
  const copies = [...readText(root, source).matchAll(COPIED_PACKAGE)];
  return [folder[0], ...copies.map((match) => match[1])];
}

/** A bundle's bill of materials is made from the lines above the licence. */
function licenceNotice(folder) {
  const manifest = JSON.parse(readText(root, folder, "package.json"));
  const { name, version, license, author, repository } = manifest;
  const facts = Object.entries({
    Licence: license,
    Author: author?.name ?? author,
    Source: repository?.url ?? repository,
    Integrity: JSON.parse(readText(root, "package-lock.json")).packages[folder].integrity,
  });
  const heading = facts.filter(([, value]) => value).map(([key, value]) => `${key}: ${value}\n`);
  const files = fs.readdirSync(join(root, folder)).sort();
  const licences = files.filter((file) => /^(licen[cs]e|notice)/i.test(file));
  if (licences.length === 0) throw new Error(`${name} has no licence file to ship with its code.`);
  const texts = licences.map((file) => readText(root, folder, file).trim());
  return `${name} ${version}\n${heading.join("")}\n${texts.join("\n\n")}\n`;
}

function licencesOf(sources) {
  const notices = [...new Set(sources.flatMap(packagesIn))].sort().map(licenceNotice);
  return notices.join(`\n${"-".repeat(80)}\n\n`);
}

async function bundleCode() {
  const { files, sources } = await bundleEngine(root);
  return { ...files, "dist/THIRD-PARTY-LICENSES.txt": licencesOf(sources) };
}

async function buildMarkdown() {
  const { text, sources } = await bundleMarkdown(root);
  replaceFile(`${MARKDOWN_FOLDER}/markdown-it.js`, text);
  replaceFile(`${MARKDOWN_FOLDER}/THIRD-PARTY-LICENSES.txt`, licencesOf(sources));
}

/**
 * Only the declarations that the API reaches are kept, less those marked internal. They must not
 * need Node's own types, which a user may not have. Checking is `tsc`'s own task.
 */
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
    const modules = new Set(["index"]);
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
    if (/\.(c?js|ts)$/.test(name) && !(packagePath(root, path) in current)) {
      fs.rmSync(path, { force: true });
    }
  }
}

const [code, alone, types] = await Promise.all([bundleCode(), bundleAlone(root), declareTypes()]);
const built = { ...code, ...alone, ...types };
for (const [path, text] of Object.entries(built)) replaceFile(path, text);
replaceFile("dist/engine.json", JSON.stringify({ ...describePackage(), ...built }));
removeStaleFiles(built);
await buildMarkdown();
