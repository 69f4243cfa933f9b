/**
 * Keeps V8's bytecode for a source file from one process to the next.
 *
 * V8 runs it unchecked, so it is taken only from where no other user can write. A checksum over the
 * source and the bytecode, at the end of the file, shows damage and a source that has changed.
 */

import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { crc32 } from "node:zlib";

const fs = process.getBuiltinModule("node:fs");

const CHECKSUM_BYTES = 4;
const WRITABLE_BY_OTHERS = 0o022;

/** Undefined if there is none that can be trusted. */
export function readBytecode(name: string, source: Buffer): Buffer | undefined {
  try {
    const path = cacheFile(name);
    checkPrivate(dirname(path));
    checkPrivate(path);
    const content = fs.readFileSync(path);
    const bytecode = content.subarray(0, -CHECKSUM_BYTES);
    return content.subarray(-CHECKSUM_BYTES).equals(checksum(source, bytecode))
      ? bytecode
      : undefined;
  } catch {
    return undefined;
  }
}

/** Replaces the file in one step. Where that fails, the next start only compiles again. */
export function storeBytecode(name: string, source: Buffer, serialize: () => Buffer): void {
  try {
    const path = cacheFile(name);
    const aside = `${path}.${process.pid}.tmp`;
    fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    checkPrivate(dirname(path));
    fs.accessSync(dirname(path), fs.constants.W_OK);
    const bytecode = serialize();
    const content = Buffer.concat([bytecode, checksum(source, bytecode)]);
    try {
      fs.writeFileSync(aside, content, { mode: 0o600 });
      fs.renameSync(aside, path);
    } finally {
      fs.rmSync(aside, { force: true });
    }
  } catch {}
}

function checksum(source: Buffer, bytecode: Buffer): Buffer {
  const bytes = Buffer.alloc(CHECKSUM_BYTES);
  bytes.writeUInt32LE(crc32(bytecode, crc32(source)));
  return bytes;
}

/** On Windows, a user's local application data is private by its access lists. */
function checkPrivate(path: string): void {
  if (process.getuid === undefined) return;
  const { uid, mode } = fs.statSync(path);
  if (![0, process.getuid()].includes(uid) || mode & WRITABLE_BY_OTHERS) {
    throw new Error(`another user can write ${path}`);
  }
}

/** It lies beside a wheel's compiled interpreters. Throws if the user has no home folder. */
function cacheFile(name: string): string {
  const chosen = process.env.TWINCAST_CACHE_DIR?.trim();
  return resolve(chosen || join(userCacheFolder(), "twincast"), "bytecode", name);
}

function userCacheFolder(): string {
  const { LOCALAPPDATA, XDG_CACHE_HOME } = process.env;
  const home = homedir();
  if (process.platform === "win32") return LOCALAPPDATA || join(home, "AppData", "Local");
  if (process.platform === "darwin") return join(home, "Library", "Caches");
  return XDG_CACHE_HOME || join(home, ".cache");
}
