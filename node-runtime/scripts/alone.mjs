/** The two programs that share no chunk with the engine, each as one file. */

import { build } from "esbuild";

export async function bundleAlone(root) {
  return {
    // The compiler leaves this command out of the engine that it puts inside a workflow's tarball.
    "dist/relay.cjs": await bundle(root, "src/relay/main.ts", "#!/usr/bin/env node\n"),
    "dist/start.cjs": await bundle(root, "src/host/start.ts", ""),
  };
}

async function bundle(root, entryPoint, firstLine) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [entryPoint],
    banner: { js: `${firstLine}"use strict";` },
    bundle: true,
    packages: "external",
    platform: "node",
    format: "cjs",
    write: false,
  });
  return outputFiles[0].text;
}
