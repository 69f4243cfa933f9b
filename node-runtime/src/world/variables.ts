/** The values of `${NAME}`: finding them before a run, and filling them into a request. */

import { UsageError } from "../errors.ts";
import type { FilePiece, Wire } from "../protocol/effects.ts";
import { type Contents, dataOf, textOf } from "../protocol/files.ts";
import type { VariableContract } from "../spec/index.ts";
import { canonical } from "../values/json.ts";
import { percentEncode, trim } from "../values/text.ts";
import { parseBase } from "../values/url.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

/** A part of a request, as text or as a file's bytes. */
export type Piece = string | Uint8Array;

// Bytes that are not UTF-8 reach Python as surrogates, and Node as U+FFFD.
const UNSENDABLE = /[^ -~\u0080-\ud7ff\ue000-\ufffc\ufffe-\u{10ffff}]/u;

/** The trimmed value. Empty is unset, and so is `${NAME}` that a client did not expand. */
export function readVariable(source: Environment, name: string): string | null {
  const value = trim(own(source, name) ?? "");
  return value === "" || value === `\${${name}}` ? null : value;
}

/** A run's values, or `UsageError`. `env` wins, and an unset optional variable is left out. */
export function resolveVariables(
  contracts: VariableContract[],
  environ: Environment,
  env: Environment,
): Record<string, string> {
  const values: [string, string][] = [];
  const problems: string[] = [];
  for (const contract of contracts) {
    const name = contract.name;
    if (typeof (own(env, name) ?? "") !== "string") {
      problems.push(`${name} must be a string.`);
      continue;
    }
    const value = find(contract, environ, env);
    const problem = value === null ? missing(contract) : malformed(contract, value);
    if (problem !== null) problems.push(`${name} ${problem}`);
    else if (value !== null) values.push([name, value]);
  }
  if (problems.length > 0) {
    throw new UsageError(["Set these variables and run again:", ...problems].join("\n  "));
  }
  return Object.fromEntries(values);
}

/** Fills in the variables. Null when one is unset outside any field. */
export function fill(wire: Wire, values: Environment): string | null {
  return fillPieces(wire, values, new Map())?.join("") ?? null;
}

/** Like `fill`, with the files too. No string can hold their bytes, so nothing is joined. */
export function fillPieces(wire: Wire, values: Environment, contents: Contents): Piece[] | null {
  const pieces: Piece[] = [];
  for (const part of wire) {
    const filled = fillPart(part, values, contents);
    if (filled === null) return null;
    if (Array.isArray(filled)) for (const piece of filled) pieces.push(piece);
    else pieces.push(filled);
  }
  return pieces;
}

function own(source: Environment, name: string): string | undefined {
  return Object.hasOwn(source, name) ? source[name] : undefined;
}

function find(contract: VariableContract, environ: Environment, env: Environment): string | null {
  let value = readVariable(env, contract.name);
  if (value === null && contract.scope === "process") value = readVariable(environ, contract.name);
  return value ?? contract.default;
}

function missing(contract: VariableContract): string | null {
  if (!contract.required) return null;
  let problem = "is not set.";
  if (contract.scope === "caller") {
    problem = "is not set. It belongs to one run, so pass it in `env`.";
  }
  return contract.description ? `${problem} (${contract.description})` : problem;
}

/** Never quotes the value: even an address may hold a password. */
function malformed(contract: VariableContract, value: string): string | null {
  if (UNSENDABLE.test(value)) {
    return "holds a line break, a control character or bytes that are not UTF-8.";
  }
  if (contract.base_url && parseBase(value) === null) {
    return (
      "must be an address such as https://example.com/v1: " +
      "http or https, an ASCII host, and no quotes, user, query or fragment."
    );
  }
  return null;
}

function fillPart(
  part: Wire[number],
  values: Environment,
  contents: Contents,
): Piece | Piece[] | null {
  if (typeof part === "string") return part;
  if (part.kind === "file") return fillFile(part, contents);
  if (part.kind === "fields") {
    const fields = part.fields.map((field) => fillPieces(field, values, contents));
    return fields.flatMap((field) => (field ? [part.separator, ...field] : [])).slice(1);
  }
  const value = own(values, part.name);
  if (value === undefined) return null;
  switch (part.encoding) {
    case "none":
      return value;
    case "base":
      return value.replace(/\/+$/, "");
    case "percent":
      return percentEncode(value);
    case "json":
      return canonical(value).slice(1, -1);
  }
}

/** A model can write the mark of a file that the run lacks, which then stands for nothing. */
function fillFile({ id, encoding }: FilePiece, contents: Contents): Piece {
  switch (encoding) {
    case "base64":
      return contents.get(id) ?? "";
    case "json":
      return canonical(textOf(contents, id)).slice(1, -1);
    case "bytes":
      return dataOf(contents, id);
  }
}
