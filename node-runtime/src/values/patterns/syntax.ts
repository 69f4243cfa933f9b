/** The structure of an ECMAScript pattern: its tokens, and their tree. */

const ESCAPE = [
  String.raw`\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}`,
  String.raw`\\[upP]\{\w*(?:=\w*)?\}|\\u[0-9a-fA-F]{4}|\\x[0-9a-fA-F]{2}|\\c[a-zA-Z]`,
  String.raw`\\k<[^>]*>|\\[0-9]+|\\.`,
].join("|");
const QUANTIFIER = String.raw`(?:([*+?])|\{([0-9]+)(,?)([0-9]*)\})\??`;
const TOKEN = new RegExp(
  String.raw`${ESCAPE}|\[(?:\\.|[^\]\\])*\]|\(\?(?:[:=!]|<[=!]|<[^>]*>|.?)|${QUANTIFIER}|.`,
  "gsu",
);
const SHORTHANDS: Record<string, [number, number]> = {
  "*": [0, Infinity],
  "+": [1, Infinity],
  "?": [0, 1],
};
const LOOKAROUNDS = ["(?=", "(?!", "(?<=", "(?<!"];
const ANCHORS = ["^", "$", "\\b", "\\B"];

export type Token = { text: string };

/** One character out of a set. `source` is a pattern that matches the members. */
export type Character = { kind: "character"; source: string };

/** A back reference. `group` is a group's number or its name. */
export type Reference = { kind: "reference"; group: string };

/** An anchor or a lookaround, by its first token. It can fail, and consumes nothing. */
export type Assertion = { kind: "assertion"; token: string; body: Alternation | null };

/** A group or a whole pattern. Each branch is a sequence. One that captures has `opening`. */
export type Alternation = { kind: "alternation"; branches: PatternNode[][]; opening: Token | null };

/** A term with a quantifier. */
export type Repeat = {
  kind: "quantified";
  body: PatternNode;
  least: number;
  most: number;
  quantifier: Token;
};

export type PatternNode = Character | Reference | Assertion | Alternation | Repeat;

/** Splits any text, valid or not. A character class is one token. */
export function tokenize(pattern: string): Token[] {
  return Array.from(pattern.matchAll(TOKEN), ([text]) => ({ text }));
}

/** How often a quantifier repeats, or null for any other token. */
function bounds(token: Token): [number, number] | null {
  const match = token.text.match(`^${QUANTIFIER}$`);
  if (match === null) return null;
  const [, shorthand, least, comma, most] = match;
  if (shorthand) return SHORTHANDS[shorthand] as [number, number];
  return [Number(least), Number(comma ? most || Infinity : least)];
}

/** Builds the tree of a valid pattern. */
export function buildTree(tokens: Token[]): Alternation {
  return readAlternation(tokens.toReversed(), null);
}

/** The node and all below it, in the order in which they begin. */
export function nodesIn(node: PatternNode): PatternNode[] {
  let below: PatternNode[] = [];
  if (node.kind === "alternation") below = node.branches.flat();
  else if ("body" in node && node.body !== null) below = [node.body];
  return [node, ...below.flatMap(nodesIn)];
}

/** `unread` has the next token last. */
function readAlternation(unread: Token[], opening: Token | null): Alternation {
  const branches: PatternNode[][] = [[]];
  for (let token = unread.pop(); token && token.text !== ")"; token = unread.pop()) {
    if (token.text === "|") {
      branches.push([]);
      continue;
    }
    let term = readAtom(token, unread);
    const counts = unread.length > 0 && bounds(unread.at(-1) as Token);
    if (counts) {
      const [least, most] = counts;
      term = { kind: "quantified", body: term, least, most, quantifier: unread.pop() as Token };
    }
    branches.at(-1)?.push(term);
  }
  return { kind: "alternation", branches, opening };
}

function readAtom(token: Token, unread: Token[]): PatternNode {
  const { text } = token;
  if (LOOKAROUNDS.includes(text)) {
    return { kind: "assertion", token: text, body: readAlternation(unread, null) };
  }
  if (text.startsWith("(")) return readAlternation(unread, text === "(?:" ? null : token);
  if (ANCHORS.includes(text)) return { kind: "assertion", token: text, body: null };
  const reference = text.match(/^\\k<(.*)>$|^\\([1-9][0-9]*)$/);
  if (reference) return { kind: "reference", group: (reference[1] ?? reference[2]) as string };
  return { kind: "character", source: text };
}
