/** Append-only files of JSON Lines, for journals and conversations. */

import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  realpathSync,
  statSync,
} from "node:fs";
import { dirname } from "node:path";
import { type Json, JsonError, MAX_DEPTH, parse } from "./values/json.ts";

const DISK_FAILURES = ["EIO", "ENOSPC", "EDQUOT"];

/** The line's value, or null when it is not JSON. */
export function readRecord(line: string): Json {
  try {
    return parse(line, 2 * MAX_DEPTH);
  } catch (error) {
    if (error instanceof JsonError) return null;
    throw error;
  }
}

/** Makes the file's folder and those above it, so that they outlive a power cut. */
export function makeFolderFor(path: string): void {
  const folder = dirname(path);
  if (folder === path || (existsSync(folder) && statSync(folder).isDirectory())) return;
  makeFolderFor(folder);
  mkdirSync(folder, { mode: 0o700, recursive: true });
  syncName(folder);
}

/**
 * Puts a file's name on the disk, which syncing the file does not do.
 *
 * See https://man7.org/linux/man-pages/man2/fsync.2.html.
 */
export function syncName(path: string): void {
  try {
    const descriptor = openSync(dirname(realpathSync.native(path)), "r");
    try {
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    // Windows and some file systems cannot sync a folder at all.
    if (DISK_FAILURES.includes(errorCode(error))) throw error;
  }
}

export function errorCode(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? "EIO";
}
