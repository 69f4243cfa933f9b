/** Searches an embedded index. Weights are integers, so the order of adding them cannot matter. */

import type { Corpus, IndexRules } from "../spec/index.ts";
import { type Json, member } from "./json.ts";
import { ascending } from "./numbers.ts";
import { ShortWordFinder, stem, Tokenizer } from "./tokens.ts";
import type { Work } from "./work.ts";

const SPACE = 0x20;
const ZERO = 0x30;

/** The file that an index lies in is damaged, or has been replaced. */
export class IndexUnreadable extends Error {}

/** What a search asks of a corpus. Either method may throw `IndexUnreadable`. */
export type Index = {
  readonly rules: IndexRules;
  readonly passageCount: number;
  /** Empty if no passage has the term. */
  postings(term: string): string;
  passage(number: number): [string, string];
};

/** A corpus that is in memory. */
export class WholeIndex implements Index {
  readonly rules: IndexRules;
  readonly passageCount: number;
  readonly #corpus: Corpus;

  constructor(corpus: Corpus) {
    this.rules = corpus;
    this.passageCount = corpus.passages.length;
    this.#corpus = corpus;
  }

  postings(term: string): string {
    return member(this.#corpus.postings, term) ?? "";
  }

  passage(number: number): [string, string] {
    return this.#corpus.passages[number] as [string, string];
  }
}

/** The best passages. Of two that score alike, the earlier one comes first. */
export function* searchCorpus(index: Index, query: string, topK: number): Work<Json[]> {
  const scores = yield* scoresOf(index, query);
  const best = ascending(contenders(scores, topK), (each) => -each.score).slice(0, topK);
  return best.map(({ passage, score }) => {
    const [source, text] = index.passage(passage);
    return { text, source, score: score / index.rules.scale };
  });
}

/** By passage, the sum of the weights of the query's terms. */
function* scoresOf(index: Index, query: string): Work<Float64Array> {
  const tokenizer = new Tokenizer(index.rules.alphabet);
  const folded = tokenizer.fold(query);
  const tokens = new Set(tokenizer.split(folded));
  const terms = yield* shortWordsIn(index, folded);
  for (const token of tokens) {
    terms.add(stem(token, index.rules.endings));
    yield;
  }
  const scores = new Float64Array(index.passageCount);
  for (const term of terms) {
    yield;
    addWeights(scores, index.postings(term));
  }
  return scores;
}

/** Reads digit by digit, since splitting a common term's postings takes several times as long. */
function addWeights(scores: Float64Array, postings: string): void {
  let passage = 0;
  let number = 0;
  let isWeight = false;
  for (let at = 0; at <= postings.length; at += 1) {
    const code = at < postings.length ? postings.charCodeAt(at) : SPACE;
    if (code !== SPACE) {
      number = number * 10 + code - ZERO;
      continue;
    }
    if (isWeight) (scores[passage] as number) += number;
    else passage += number;
    number = 0;
    isWeight = !isWeight;
  }
}

/** In order, the passages that reach the lowest of the best scores. No weight is less than 1. */
function contenders(scores: Float64Array, topK: number): { passage: number; score: number }[] {
  const least = scores.toSorted().slice(-topK)[0] || 1;
  const found = [];
  for (let passage = 0; passage < scores.length; passage += 1) {
    const score = scores[passage] as number;
    if (score >= least) found.push({ passage, score });
  }
  return found;
}

/**
 * A character counts alone only where it is no part of a longer word.
 *
 * Two together are taken for a word, and so is any pair that the index has.
 */
function* shortWordsIn(index: Index, folded: string): Work<Set<string>> {
  if (index.rules.short_words === undefined) return new Set();
  const finder = new ShortWordFinder(index.rules.short_words);
  const words = new Set(finder.nouns(folded));
  for (const written of finder.characterRuns(folded)) {
    const run = [...written];
    if (run.length === 2) continue;
    let endsPair = false;
    for (const [at, character] of run.entries()) {
      const startsPair = at + 1 < run.length && index.postings(character + run[at + 1]) !== "";
      if (!startsPair && !endsPair) words.add(character);
      endsPair = startsPair;
      yield;
    }
  }
  return words;
}
