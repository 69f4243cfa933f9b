/**
 * The command `twincast-runtime`, as one file that shares no chunk with the engine. So the compiler
 * can leave it out of the engine that it puts inside a workflow's tarball.
 */

import { build } from "esbuild";

export async function bundleRelay(root) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: ["src/relay/main.ts"],
    banner: { js: '#!/usr/bin/env node\n"use strict";' },
    bundle: true,
    packages: "external",
    platform: "node",
    format: "cjs",
    write: false,
  });
  return { "dist/relay.cjs": outputFiles[0].text };
}
