/**
 * Finding the credentials inside a secret value, which a service may quote without the rest.
 *
 * A part counts by its place, as a password does, or by its name, as `token=` does. Any other part
 * counts unless it reads as ordinary text, which replies must keep.
 */

import { length } from "../values/text.ts";
import { decode, PERCENT } from "./escapes.ts";

/** A shorter secret turns up in ordinary text, so replies keep it. */
export const SHORTEST = 8;

const ANY_URL = /^[A-Za-z][A-Za-z0-9+.:-]*:\/\/(?:([^/?#]*)@)?([^/?#]*)([^?#]*)(.*)$/s;
// A whole header line may come before the scheme, as in the arguments of an MCP server.
const SCHEME = /^(?:[A-Za-z-]+: *)?([A-Za-z][A-Za-z0-9._-]*:?) +([^ ].*)$/s;
const USER_AND_PASSWORD = /^[^ :="]*:(?!\/\/)[^ ]*$/;
const BASE64 = /^[A-Za-z0-9+/]{8,}={0,2}$/;
const UNREADABLE = /[^ -~\x80-\ufffc\ufffe\uffff]/;
// `name=value`, `name="value"` or `"name": "value"`, anywhere in a text.
const FIELD = /(?<![\w.-])([\w.-]+)(?: ?= ?|["']: *)(?:"([^"]*)"|'([^']*)'|([^ ;,&"]+))/g;
const CREDENTIAL_NAME = /auth|basic|bearer|cred|jwt|key|pass|pwd|secret|sess|sid|sig|token/i;
const DESCRIPTIVE_NAME = /(?:ur[il]|method|type|version|headers)$/i;

const SHORTEST_PIECE = 16;
const LONGEST_ORDINARY = 19;
const WORD =
  "(?:[A-Z]?[a-z]{2,14}(?:[A-Z][a-z]{3,13})*|[A-Z]{2,14}|v[0-9](?:alpha|beta)?)[0-9]{0,2}";
const ORDINARY = new RegExp(`^(?:${WORD}|[0-9]+)(?:[-_./, ](?:${WORD}|[0-9]{1,4}))*$`);
const UNPRONOUNCEABLE = /[b-df-hj-np-tv-xz]{6}/i;

/** The parts of a secret that are secrets by themselves, of any length. */
export function credentialsIn(value: string): string[] {
  const parts = inValue(value);
  return [...parts, ...[value, ...parts].map((part) => decode(part, PERCENT, false).text)];
}

/** The host of a URL, without its port. It is empty for any other value. */
export function hostIn(value: string): string {
  return ANY_URL.exec(value)?.[2]?.replace(/:[0-9]*$/, "") ?? "";
}

/** Whether the text is a few words, a number or a date, such as `incoming-webhook`. */
function isOrdinary(text: string): boolean {
  if (length(text) > LONGEST_ORDINARY) return false;
  return text === "" || (ORDINARY.test(text) && !UNPRONOUNCEABLE.test(text));
}

function inValue(value: string): string[] {
  const url = ANY_URL.exec(value);
  const parts = url
    ? [stripEnd(value, "/"), ...inUrl(url[1] ?? "", url[3] ?? "", url[4] ?? "")]
    : [...inToken(value), ...inPairs([...value.split(";"), ...value.split(/[;,&]/)])];
  for (const [, name = "", ...spellings] of value.matchAll(FIELD)) {
    const field = spellings.join("");
    if (isCredentialName(name)) parts.push(...named(name, field), ...inToken(field));
  }
  return parts;
}

/** With no credential in its other parts, even a path of plain words is what the URL hides. */
function inUrl(userinfo: string, path: string, rest: string): string[] {
  const segments = [...path.split("/"), ...path.split(/[/:;=@,]/)];
  const parts = segments.flatMap((segment) => named("", segment));
  const isPathSecret = parts.length > 0;
  parts.push(...inUserinfo(userinfo));
  for (const field of rest.split(/[?&#]/)) {
    if (field.includes("=")) parts.push(...inPairs([field, field.replaceAll("+", " ")]));
    else if (!isOrdinary(field)) parts.push(field);
  }
  if (isPathSecret || parts.length === 0) {
    parts.push(stripEnd(path, "/"), isPathSecret ? strip(path, "/") : "");
  }
  return rest ? [...parts, path + rest] : parts;
}

/** What follows a scheme such as `Bearer`, and what lies in `user:password` or its base64. */
function inToken(whole: string): string[] {
  const scheme = SCHEME.exec(whole);
  const value = scheme?.[2] ?? whole;
  const parts = scheme ? named(scheme[1] ?? "", value) : [];
  if (USER_AND_PASSWORD.test(value)) return [...parts, ...inUserinfo(value)];
  const digits = stripEnd(value, "=");
  if (BASE64.test(value) && digits.length % 4 !== 1) {
    const decoded = Buffer.from(digits, "base64").toString();
    if (!UNREADABLE.test(decoded)) {
      parts.push(digits, ...inUserinfo(decoded));
    }
  }
  return parts;
}

/** Beside a real password the user is a name, which replies show. Otherwise it may be a key. */
function inUserinfo(userinfo: string): string[] {
  if (!userinfo) return [];
  const [user, password] = partition(userinfo, ":");
  const isFiller = length(password) <= 1 || /^(?:x-oauth|api_token)/.test(password);
  if (isFiller && !isOrdinary(user)) return [userinfo, user];
  return password ? [userinfo, password] : [];
}

/** Cookies, or a query's fields. A value too short to be removed alone goes with its name. */
function inPairs(pairs: string[]): string[] {
  const parts: string[] = [];
  for (const pair of pairs) {
    const [name, value] = partition(strip(pair, " "), "=");
    parts.push(...named(name, strip(value, '"')));
    if (value && length(value) < SHORTEST && isCredentialName(name)) parts.push(`${name}=${value}`);
  }
  return parts;
}

function named(name: string, value: string): string[] {
  return value && (isCredentialName(name) || !isOrdinary(value)) ? [value, ...pieces(value)] : [];
}

/**
 * A key without its number, signature, extension or padding, as in `12|KEY` and `s:KEY.sig`.
 *
 * Base64 of JSON stays, since all of an issuer's JWTs begin alike.
 */
function pieces(credential: string): string[] {
  const all = decode(credential, PERCENT, false).text.split(/[|:.=]/);
  const long = all.filter((piece) => length(piece) >= SHORTEST_PIECE);
  return long.filter((piece) => !isOrdinary(piece) && !piece.startsWith("eyJ"));
}

function isCredentialName(name: string): boolean {
  return CREDENTIAL_NAME.test(name) && !DESCRIPTIVE_NAME.test(name);
}

function partition(text: string, separator: string): [before: string, after: string] {
  const at = text.indexOf(separator);
  return at < 0 ? [text, ""] : [text.slice(0, at), text.slice(at + 1)];
}

function strip(text: string, character: string): string {
  let start = 0;
  while (text[start] === character) start++;
  return stripEnd(text.slice(start), character);
}

function stripEnd(text: string, character: string): string {
  let end = text.length;
  while (text[end - 1] === character) end--;
  return text.slice(0, end);
}
