/** The files in an interpreter's folder. */

import { subtle } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";

export async function readDigest(folder: string): Promise<string> {
  return JSON.parse(await readFile(join(folder, "interpreter.json"), "utf8")).digest;
}

export async function readInterpreter(folder: string): Promise<Uint8Array> {
  const module = await readFile(join(folder, "interpreter.wasm"));
  const digest = Buffer.from(await subtle.digest("SHA-256", module)).toString("hex");
  if (`sha256:${digest}` !== (await readDigest(folder))) {
    throw new Error("interpreter.wasm does not have the digest in interpreter.json");
  }
  return module;
}
