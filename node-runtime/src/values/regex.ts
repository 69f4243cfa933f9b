/** ECMAScript regular expressions, always with the `u` flag. The compiler has vetted each one. */

import { Pattern } from "./patterns/pattern.ts";
import { wellFormed } from "./text.ts";
import { finish, type Work } from "./work.ts";

// By flags, and then by pattern.
const cache = new Map<string, Map<string, Pattern>>();

type Substitute = (matched: string) => string;

/** Whether the pattern matches anywhere in the text. */
export function* matching(pattern: string, flags: string, given: string): Work<boolean> {
  const [expression, text] = [compiled(pattern, flags), wellFormed(given)];
  yield;
  return expression.mayMatch(text) && (yield* expression.matching(text));
}

/** Replaces every match with what `substitute` makes of its text. */
export function* replacing(
  pattern: string,
  flags: string,
  given: string,
  substitute: Substitute,
): Work<string> {
  const [expression, text] = [compiled(pattern, flags), wellFormed(given)];
  yield;
  if (!expression.mayMatch(text)) return text;
  const pieces: string[] = [];
  let position = 0;
  yield* expression.finding(text, (start, end) => {
    pieces.push(text.slice(position, start), substitute(text.slice(start, end)));
    position = end;
  });
  return pieces.join("") + text.slice(position);
}

/** The text of the first match, at once. */
export function search(pattern: string, flags: string, given: string): string | null {
  const text = wellFormed(given);
  const found: string[] = [];
  finish(
    compiled(pattern, flags).finding(text, (start, end) => found.push(text.slice(start, end))),
  );
  return found[0] ?? null;
}

export function replace(
  pattern: string,
  flags: string,
  text: string,
  substitute: Substitute,
): string {
  return finish(replacing(pattern, flags, text, substitute));
}

function compiled(pattern: string, flags: string): Pattern {
  let expression = cache.get(flags)?.get(pattern);
  if (expression === undefined) {
    expression = new Pattern(pattern, flags);
    cache.set(flags, (cache.get(flags) ?? new Map()).set(pattern, expression));
  }
  return expression;
}
