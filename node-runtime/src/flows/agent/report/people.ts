/** Whom a title may name. A service may give the caller's own rows whoever the question names. */

import type { People } from "../../../spec/report.ts";
import { canonical, type JsonObject } from "../../../values/json.ts";
import { replace, replacing } from "../../../values/regex.ts";
import { lower } from "../../../values/text.ts";
import type { Work } from "../../../values/work.ts";

const INSIDE_A_WORD = /[0-9a-z]/;

/**
 * The `question` without the people whom the rows do not bear out.
 *
 * `allowed` has the identifiers that a title may have, and `denied` the names that it may not.
 * `known` is the text of the caller, the rows and what was asked. All three are in lower case.
 */
export type Naming = { question: string; allowed: string[]; denied: string[]; known: string };

export function* settleNaming(
  people: People,
  caller: string,
  request: string,
  original: string,
  rows: JsonObject[],
): Work<Naming> {
  const own = lower(caller);
  const texts = [own];
  let ownRows = 0;
  for (const row of rows) {
    const text = lower(canonical(row));
    texts.push(text);
    if (mentions(text, own)) ownRows += 1;
    yield;
  }
  const [areAllOwn, shown] = [ownRows === rows.length, texts.join("\n")];
  const asked = `${request}\n${original}`;
  const allowed = [own];
  for (const person of areAllOwn ? [] : yield* identifiers(people, caller, asked)) {
    if (mentions(shown, person)) allowed.push(person);
    yield;
  }
  const patterns = areAllOwn ? [people.titled, people.owner] : [people.titled];
  const denied: string[] = [];
  for (const pattern of patterns) {
    for (const name of yield* matches(pattern, asked)) {
      if (!mentions(shown, name)) denied.push(name);
      yield;
    }
  }
  const hidden = new Set([...denied, ...(yield* identifiers(people, caller, original))]);
  for (const person of allowed) hidden.delete(person);
  const substitute = areAllOwn ? caller : "";
  let question = original;
  for (const pattern of [people.identifier, ...patterns]) {
    question = yield* replacing(pattern, "", question, (found) =>
      hidden.has(lower(found)) ? substitute : found,
    );
  }
  const words = denied.flatMap((name) => name.split(" ")).filter((word) => !mentions(shown, word));
  return { question, allowed, denied: [...denied, ...words], known: `${shown}\n${lower(asked)}` };
}

export function* namesAnother(
  people: People,
  caller: string,
  naming: Naming,
  title: string,
): Work<boolean> {
  const persons = yield* identifiers(people, caller, title);
  const isDenied = naming.denied.some((name) => mentions(lower(title), name));
  const isStranger = persons.some((person) => !naming.allowed.includes(person));
  return isDenied || isStranger || (yield* inventsAName(people, naming, title));
}

/** One known word is enough, since "of Ocean Carriers" is spelt like a name. */
function* inventsAName(people: People, naming: Naming, title: string): Work<boolean> {
  const names = people.in_title === undefined ? [] : yield* matches(people.in_title, title);
  for (const name of names) {
    if (!name.split(" ").some((word) => mentions(naming.known, word))) return true;
    yield;
  }
  return false;
}

/** An identifier of the same form as the caller's is taken for a person's. */
function* identifiers(people: People, caller: string, text: string): Work<string[]> {
  const form = formOf(people, lower(caller));
  const persons: string[] = [];
  for (const identifier of yield* matches(people.identifier, text)) {
    if (formOf(people, identifier) === form) persons.push(identifier);
    yield;
  }
  return persons;
}

function formOf(people: People, identifier: string): string {
  return replace(people.individual, "", identifier, () => "0");
}

/** Each once, in lower case. */
function* matches(pattern: string, text: string): Work<string[]> {
  const found = new Set<string>();
  yield* replacing(pattern, "", text, (match) => {
    found.add(lower(match));
    return match;
  });
  return [...found];
}

/** E1001 is no mention of E100. */
function mentions(text: string, word: string): boolean {
  const pieces = word ? text.split(word) : [];
  return pieces
    .slice(1)
    .some((after, at) => !INSIDE_A_WORD.test(`${pieces[at]?.slice(-1)}${after.slice(0, 1)}`));
}
