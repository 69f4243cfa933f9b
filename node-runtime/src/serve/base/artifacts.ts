/** A result's pages and files outside the result: as files, and as MCP resources. */

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../errors.ts";
import type { Artifact } from "../../protocol/result.ts";
import { digest } from "../../values/json.ts";
import { extensionOf, mediaTypeOf } from "../../values/media.ts";
import { printable } from "../../values/text.ts";
import { causeOf, printError, writeStderr } from "./console.ts";

export type Resource = {
  type: "resource";
  resource: { uri: string; mimeType: string } & ({ text: string } | { blob: string });
};

/** Makes the folder before the run, so that nothing is spent on a page that cannot be kept. */
export function prepareFolder(folder: string | undefined): void {
  if (folder === undefined) return;
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw new UsageError(`The folder ${folder} cannot be made: ${causeOf(error)}.`);
  }
}

export function saveArtifacts(
  artifacts: Artifact[],
  folder: string | undefined,
  asJson: boolean,
): boolean {
  if (folder === undefined) {
    if (artifacts[0] && !asJson) {
      writeStderr(`The ${noun(artifacts[0])} was not saved. Use --artifacts DIR, or --json.\n`);
    }
    return true;
  }
  for (const artifact of artifacts) {
    const path = join(folder, fileName(artifact));
    try {
      writeFileSync(path, artifact.content, { encoding: artifact.encoding ?? "utf8", mode: 0o600 });
    } catch (error) {
      printError(`The ${noun(artifact)} could not be saved as ${path}: ${causeOf(error)}.`);
      return false;
    }
    const title = artifact.encoding ? ` (${printable(artifact.title)})` : "";
    writeStderr(`Saved ${path}${title}\n`);
  }
  return true;
}

export function asResource(artifact: Artifact): Resource {
  const uri = `twincast://artifacts/${fileName(artifact)}`;
  const content = artifact.encoding ? { blob: artifact.content } : { text: artifact.content };
  return { type: "resource", resource: { uri, mimeType: artifact.media_type, ...content } };
}

function noun(artifact: Artifact): string {
  return artifact.encoding ? "file" : "page";
}

/** Named after its content, so that no model chooses a path and no file replaces another. */
function fileName(artifact: Artifact): string {
  const stem = digest(artifact.content).replace("sha256:", "").slice(0, 16);
  if (artifact.encoding) {
    const kind = mediaTypeOf(artifact.title, artifact.media_type, new Uint8Array());
    return `file-${stem}.${extensionOf(kind)}`;
  }
  return `report-${stem}.html`;
}
