/** The escapes in which a service may quote a secret: those of JSON, of URLs and of HTML. */

export type Span = [start: number, end: number];

const BATCH = 4096;
const SHORT_ESCAPES: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

// From https://html.spec.whatwg.org/multipage/named-characters.html: each ASCII character before its
// name, and the names of U+00A0 to U+00FF.
const ASCII_NAMES =
  '!excl "QUOT "quot #num $dollar %percnt &AMP &amp \'apos (lpar )rpar *ast *midast +plus ' +
  ",comma .period /sol :colon ;semi <LT <lt =equals >GT >gt ?quest @commat [lbrack [lsqb " +
  "\\bsol ]rbrack ]rsqb ^Hat _UnderBar _lowbar `DiacriticalGrave `grave {lbrace {lcub " +
  "|VerticalLine |verbar |vert }rbrace }rcub";
const LATIN_NAMES =
  "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg " +
  "plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 " +
  "iquest Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml " +
  "Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash " +
  "Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring " +
  "aelig ccedil egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve " +
  "oacute ocirc otilde ouml divide oslash ugrave uacute ucirc uuml yacute thorn yuml";
const NAMED = new Map([
  ...ASCII_NAMES.split(" ").map((entry) => [entry.slice(1), entry.charAt(0)] as const),
  ...LATIN_NAMES.split(" ").map((name, at) => [name, String.fromCharCode(0xa0 + at)] as const),
]);

/**
 * One family of escapes, which all begin with `marker`.
 *
 * `asciiEscape` leaves out those that no printable ASCII text needs, of which a reply in Korean may
 * have millions. `read` gives an escape's character, or the escape if it has none.
 */
export type Encoding = {
  marker: string;
  escape: RegExp;
  asciiEscape: RegExp;
  read: (escaped: string) => string;
};

/** A text without its escapes, and what those stood for. */
export type Decoded = { text: string; characters: Set<string> };

export function decode(text: string, encoding: Encoding, isAscii: boolean): Decoded {
  const characters = new Set<string>();
  const done: string[] = [];
  let pieces: string[] = [];
  let position = 0;
  // `replace` would hold every match in memory at once.
  for (const { 0: escaped, index } of text.matchAll(pattern(encoding, isAscii))) {
    const read = encoding.read(escaped);
    if (read === escaped) continue;
    characters.add(read);
    pieces.push(text.slice(position, index), read);
    position = index + escaped.length;
    if (pieces.length >= BATCH) {
      done.push(pieces.join(""));
      pieces = [];
    }
  }
  return { text: [...done, ...pieces, text.slice(position)].join(""), characters };
}

/** Where spans of the decoded `text` lie in `text` itself. They must be in order and apart. */
export function spansBeforeDecoding(
  spans: Span[],
  text: string,
  encoding: Encoding,
  isAscii: boolean,
): Span[] {
  const escapes = text.matchAll(pattern(encoding, isAscii));
  let next = escapes.next().value;
  let shift = 0;

  const locate = (position: number): number => {
    while (next !== undefined && next.index < position + shift) {
      shift += next[0].length - encoding.read(next[0]).length;
      next = escapes.next().value;
    }
    return position + shift;
  };

  return spans.map(([start, end]) => [locate(start), locate(end)]);
}

function pattern(encoding: Encoding, isAscii: boolean): RegExp {
  return isAscii ? encoding.asciiEscape : encoding.escape;
}

function readBackslash(escaped: string): string {
  if (escaped.length === 2) return SHORT_ESCAPES[escaped.charAt(1)] ?? escaped.charAt(1);
  const first = Number.parseInt(escaped.slice(2, 6), 16);
  if (escaped.length > 6) return String.fromCharCode(first, Number.parseInt(escaped.slice(8), 16));
  return first >= 0xd800 && first <= 0xdfff ? "\ufffd" : String.fromCharCode(first);
}

/** A byte that is no part of UTF-8 is read as Latin-1. */
function readPercent(escaped: string): string {
  if (escaped.length === 3) return String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
  return decodeURIComponent(escaped);
}

function readReference(escaped: string): string {
  const name = escaped.slice(1, escaped.endsWith(";") ? -1 : undefined);
  if (name[0] !== "#") return NAMED.get(name) ?? escaped;
  const code = "xX".includes(name.charAt(1)) ? Number(`0${name.slice(1)}`) : Number(name.slice(1));
  const isCharacter = code <= 0x10ffff && !(code >= 0xd800 && code <= 0xdfff);
  return isCharacter ? String.fromCodePoint(code) : escaped;
}

const HEX = "[0-9a-fA-F]";
const CONTINUED = `%[89abAB]${HEX}`;
const REFERENCE = new RegExp(`&(?:#[0-9]{1,8};?|#[xX]${HEX}{1,8};?|[A-Za-z0-9]{2,16};)`, "g");

export const BACKSLASH: Encoding = {
  marker: "\\",
  escape: new RegExp(
    String.raw`\\(?:[\\/"'bfnrt]|x${HEX}{2}` +
      String.raw`|u[dD][89abAB]${HEX}{2}\\u[dD][c-fC-F]${HEX}{2}|u${HEX}{4})`,
    "g",
  ),
  asciiEscape: new RegExp(String.raw`\\(?:[\\/"']|(?:x|u00)[2-7]${HEX})`, "g"),
  read: readBackslash,
};
export const PERCENT: Encoding = {
  marker: "%",
  // The sequences of https://www.rfc-editor.org/rfc/rfc3629#section-4, or else one byte.
  escape: new RegExp(
    `%(?:(?![cC][01]|[eE]0%[89]|[eE][dD]%[abAB]|[fF]0%8|[fF]4%[9abAB])` +
      `(?:[cdCD]${HEX}${CONTINUED}|[eE]${HEX}(?:${CONTINUED}){2}|[fF][0-4](?:${CONTINUED}){3})` +
      `|${HEX}{2})`,
    "g",
  ),
  asciiEscape: new RegExp(`%[2-7]${HEX}`, "g"),
  read: readPercent,
};
export const HTML: Encoding = {
  marker: "&",
  escape: REFERENCE,
  asciiEscape: REFERENCE,
  read: readReference,
};
