/** Searches, in an embedded index or in a service. */

import type { HttpCall } from "./requests.ts";

/**
 * All that a tokenizer knows of Unicode. A range is its first and last code point.
 *
 * Runs of `normalized` are brought to NFKC, and each of `capitals` becomes the letter at its
 * place in `small`. Then a run of `letters` is a token, and so is each pair in a run of `paired`.
 */
export type Alphabet = {
  normalized: [number, number][];
  capitals: string;
  small: string;
  letters: [number, number][];
  paired: [number, number][];
};

/** A stemming rule: `replacement` for `suffix`, if at least `stem` code points precede it. */
export type Ending = { suffix: string; replacement: string; stem: number };

/**
 * The words of one character that an index has as terms, beside the pairs that hold them.
 *
 * Each of `characters` is one. So is the first syllable of a Korean word whose rest is among
 * `particles`. A particle's number has a bit for each of the 28 ways in which a syllable can end,
 * which is set if the particle may follow.
 */
export type ShortWords = { characters: [number, number][]; particles: Record<string, number> };

/** The small part of a `Corpus`, which every search needs. */
export type IndexRules = {
  alphabet: Alphabet;
  endings: Ending[];
  short_words?: ShortWords;
  scale: number;
};

/**
 * The index of an embedded `rag` tool. A passage is its source and its text.
 *
 * A term is a token after the first of `endings` that fits. Its postings are integers between
 * spaces, in twos: a passage's distance from the last one (or from 0), and the term's weight in
 * it. A score is a sum of weights, divided by `scale`.
 */
export type Corpus = IndexRules & {
  passages: [string, string][];
  postings: Record<string, string>;
};

/** A search of an embedded index. `corpus` is a key of the snapshot's `corpora`. */
export type IndexSearch = { kind: "index"; corpus: string; top_k: number };

/**
 * A search by a service: `search` is sent at the tool's own step, and its value is the hits.
 *
 * Before it, `embed` is sent at `<step>/1.embed.1`. Its value joins the scope as `vector`.
 * `ids` are the members of a hit that stand in for its `source`. With them, a hit that has no
 * `text` is passed over.
 */
export type ServiceSearch = {
  kind: "service";
  embed: HttpCall | null;
  search: HttpCall;
  top_k: number;
  ids?: string[];
};

export type RagCall = IndexSearch | ServiceSearch;
