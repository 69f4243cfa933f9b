/** Single characters: reading one from a text, and asking whether it is in a set. */

const CASED = /\p{Cased}/u;
const MOST_EXPRESSIONS = 4096;

const expressions = new Map<string, RegExp>();

/** The character after a position, or the one before it. Empty at the end of the text. */
export function characterAt(text: string, position: number, backward: boolean): string {
  const unit = text.charAt(backward ? position - 1 : position);
  if ((unit.charCodeAt(0) & 0xf800) !== 0xd800) return unit;
  return backward ? text.slice(position - 2, position) : text.slice(position, position + 2);
}

/** The test for one character. No set holds the empty text. */
export function membership(source: string, flags: string): (character: string) => boolean {
  if (source.length === 1 && source !== "." && !(flags && hasCase(source))) {
    return (character) => character === source;
  }
  if (expressions.size > MOST_EXPRESSIONS) expressions.clear();
  const key = `${flags}/${source}`;
  const expression = expressions.get(key) ?? new RegExp(source, `${flags}u`);
  expressions.set(key, expression);
  return (character) => expression.test(character);
}

function hasCase(character: string): boolean {
  return CASED.test(character);
}
