/**
 * Lets one run at a time write a journal, whichever engine, process or thread it is on.
 *
 * Node has no file locks. So a run first leaves a claim beside the journal, named after its machine
 * and its process, and then looks for the claims of others. Two that race are never both admitted.
 * The run that is admitted clears the claims of those that have died.
 *
 * Threads and copies of an engine share a process id, but no variable. So a claim stays open and
 * holds the number of its descriptor, by which anyone in that process can tell that it is still held.
 */

import {
  type BigIntStats,
  closeSync,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  unlinkSync,
  writeSync,
} from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { UsageError } from "../errors.ts";
import { errorCode } from "../json-lines.ts";

const CLAIM = /^(.*)\.lock-([0-9a-f]{8})-([1-9][0-9]{0,8})(?:-[0-9a-f]{8})?$/s;
const DESCRIPTOR = /^[0-9]{1,9}$/;
const MOST_ATTEMPTS = 100;
// A file's number may be too large for a double.
const EXACT = { bigint: true } as const;

export type Claim = { path: string; descriptor: number };

/** Claims a journal that exists, or throws `UsageError`. */
export function lock(path: string): Claim {
  // Only the native one follows a link before a `..` that comes after it, as opening a file does.
  const journal = realpathSync.native(path);
  const { createHash } = process.getBuiltinModule("node:crypto");
  const machine = createHash("sha256").update(hostname().toLowerCase()).digest("hex").slice(0, 8);
  checkLinks(path, journal);
  let rival: string | null = null;
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const claim = makeClaim(`${journal}.lock-${machine}-${process.pid}`);
    try {
      rival = findRival(journal, machine, claim);
    } catch (error) {
      unlock(claim);
      throw error;
    }
    if (rival === null) return claim;
    unlock(claim);
    // Two that race may see each other. The later to step back finds the other gone.
    if (existsSync(rival)) break;
  }
  throw new UsageError(
    `The journal ${path} is in use by another run. Wait for it to end. ` +
      `If there is no such run, remove ${rival}.`,
  );
}

/** Removes the claim while it is held, so never another's that has taken its name. */
export function unlock(claim: Claim): void {
  if (isOpenAs(claim.path, claim.descriptor)) remove(claim.path);
  closeSync(claim.descriptor);
}

/** A run that came by a hard link in another folder would leave its claim out of sight. */
function checkLinks(path: string, journal: string): void {
  const links = statSync(journal).nlink;
  if (links <= 1) return;
  const folder = dirname(journal);
  const siblings = readdirSync(folder).map((name) => join(folder, name));
  const names = siblings.filter((each) => isSameFile(each, journal) && lstatSync(each).isFile());
  if (names.length < links) {
    throw new UsageError(
      `The journal ${path} has a hard link in another folder, so it cannot be locked. ` +
        "Remove that link, or make it a symbolic one.",
    );
  }
}

function makeClaim(usual: string): Claim {
  let claim: Claim;
  try {
    claim = { path: usual, descriptor: openSync(usual, "wx", 0o600) };
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
    const { randomBytes } = process.getBuiltinModule("node:crypto");
    const path = `${usual}-${randomBytes(4).toString("hex")}`;
    claim = { path, descriptor: openSync(path, "wx", 0o600) };
  }
  try {
    writeSync(claim.descriptor, String(claim.descriptor));
  } catch (error) {
    unlock(claim);
    throw error;
  }
  return claim;
}

/** A claim that stands in the way. If there is none, those that were abandoned are cleared. */
function findRival(journal: string, machine: string, own: Claim): string | null {
  const folder = dirname(journal);
  const abandoned: string[] = [];
  for (const name of readdirSync(folder)) {
    const other = join(folder, name);
    const found = CLAIM.exec(name);
    if (!found || other === own.path) continue;
    // Not by name: a folder may ignore letter case, and a file may have several names.
    if (!isSameFile(join(folder, found[1] ?? ""), journal)) continue;
    if (found[2] !== machine || isHeld(other, Number(found[3]))) return other;
    abandoned.push(other);
  }
  // An earlier run may have cleared this claim, before its number was in it.
  if (!isOpenAs(own.path, own.descriptor)) return own.path;
  for (const other of abandoned) remove(other);
  return null;
}

function isHeld(path: string, processId: number): boolean {
  if (processId !== process.pid) return isRunning(processId);
  let number: string;
  try {
    number = readFileSync(path, "latin1");
  } catch (error) {
    if (errorCode(error) === "ENOENT") return false;
    throw error;
  }
  return DESCRIPTOR.test(number) && isOpenAs(path, Number(number));
}

function isRunning(processId: number): boolean {
  try {
    process.kill(processId, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
  return true;
}

function isOpenAs(path: string, descriptor: number): boolean {
  try {
    return isSameStat(statSync(path, EXACT), fstatSync(descriptor, EXACT));
  } catch {
    return false;
  }
}

function isSameFile(path: string, other: string): boolean {
  try {
    return isSameStat(statSync(path, EXACT), statSync(other, EXACT));
  } catch {
    return false;
  }
}

function isSameStat(one: BigIntStats, other: BigIntStats): boolean {
  return one.dev === other.dev && one.ino === other.ino;
}

function remove(path: string): void {
  try {
    unlinkSync(path);
  } catch {
    // What is left is cleared by the next run.
  }
}
