/** ECMAScript regular expressions, always with the `u` flag. The compiler has vetted each one. */

import { wellFormed } from "./text.ts";

const cache = new Map<string, RegExp>();

/** Return the text of the first match. */
export function search(pattern: string, flags: string, text: string): string | null {
  return compiled(pattern, flags).exec(wellFormed(text))?.[0] ?? null;
}

/** Replace every match with what `substitute` makes of its text. */
export function replace(
  pattern: string,
  flags: string,
  text: string,
  substitute: (matched: string) => string,
): string {
  return wellFormed(text).replace(compiled(pattern, `${flags}g`), (matched) => substitute(matched));
}

function compiled(pattern: string, flags: string): RegExp {
  const key = `${flags}/${pattern}`;
  let expression = cache.get(key);
  if (expression === undefined) {
    expression = new RegExp(pattern, `${flags}u`);
    cache.set(key, expression);
  }
  return expression;
}
