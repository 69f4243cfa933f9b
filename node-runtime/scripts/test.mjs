/**
 * `npm test [-- FILE… --node-flag=VALUE…]`: runs tests/*.test.ts with node:test.
 *
 * Node 20 cannot run TypeScript, so the tests are bundled first. Each run has a folder of its own,
 * under node_modules so that the bundles find the installed packages.
 */

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));

function findFiles(folder, ending) {
  return readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(ending))
    .sort()
    .map((name) => join(folder, name));
}

const flags = process.argv.slice(2).filter((argument) => argument.startsWith("-"));
const named = process.argv.slice(2).filter((argument) => !argument.startsWith("-"));
const sources = named.length > 0 ? named : findFiles(join(root, "tests"), ".test.ts");
if (sources.length === 0) throw new Error("There is no tests/*.test.ts to run.");

const cache = join(root, "node_modules", ".cache");
mkdirSync(cache, { recursive: true });
const folder = mkdtempSync(join(cache, "tests-"));
try {
  await build({
    absWorkingDir: root,
    entryPoints: sources,
    outdir: folder,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    sourcemap: "inline",
  });
  const { status } = spawnSync(
    process.execPath,
    ["--enable-source-maps", "--test", ...flags, ...findFiles(folder, ".mjs")],
    { cwd: root, stdio: "inherit" },
  );
  process.exitCode = status ?? 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
