/** String operations that mean the same in both engines, whatever Unicode tables a runtime has. */

// Characters that could move a cursor, or make a line read otherwise than it is.
const CONTROL = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

const SURROGATE = /[\ud800-\udfff]/;
const WHITE_SPACE = " \t\r\n";

/** Count code points. */
export function length(text: string): number {
  if (!SURROGATE.test(text)) return text.length;
  let count = 0;
  for (const _ of text) count += 1;
  return count;
}

/** Keep the first `count` code points. */
export function cut(text: string, count: number): string {
  if (text.length <= count) return text;
  let end = 0;
  let taken = 0;
  for (const character of text) {
    if (taken >= count) break;
    end += character.length;
    taken += 1;
  }
  return text.slice(0, end);
}

/** Remove spaces, tabs, carriage returns and line feeds from both ends. */
export function trim(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && WHITE_SPACE.includes(text.charAt(start))) start += 1;
  while (start < end && WHITE_SPACE.includes(text.charAt(end - 1))) end -= 1;
  return text.slice(start, end);
}

/** Lower A to Z and nothing else. */
export function lower(text: string): string {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

/** Escape every UTF-8 byte outside `A-Za-z0-9-._~`. */
export function percentEncode(text: string): string {
  return encodeURIComponent(wellFormed(text)).replace(
    /[!'()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

/** Replace each lone surrogate with U+FFFD. */
export function wellFormed(text: string): string {
  return text.toWellFormed();
}

/** Escape what a terminal would act on, so that the text is one line that reads as it is. */
export function printable(text: string): string {
  return text.replace(
    CONTROL,
    (match) => `\\u${match.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
