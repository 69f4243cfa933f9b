/** Searches an embedded index. Weights are integers, so the order of adding them cannot matter. */

import type { Corpus, IndexRules } from "../spec/index.ts";
import { type Json, member } from "./json.ts";
import { ascending } from "./numbers.ts";
import { ShortWordFinder, stem, Tokenizer } from "./tokens.ts";
import type { Work } from "./work.ts";

/** The file that an index lies in is damaged, or has been replaced. */
export class IndexUnreadable extends Error {}

/** What a search asks of a corpus. Either method may throw `IndexUnreadable`. */
export type Index = {
  readonly rules: IndexRules;
  /** Empty if no passage has the term. */
  postings(term: string): string;
  passage(number: number): [string, string];
};

/** A corpus that is in memory. */
export class WholeIndex implements Index {
  readonly rules: IndexRules;
  readonly #corpus: Corpus;

  constructor(corpus: Corpus) {
    this.rules = corpus;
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
  const inOrder = ascending(contenders(scores, topK), (each) => each.passage);
  const best = ascending(inOrder, (each) => -each.score).slice(0, topK);
  return best.map(({ passage, score }) => {
    const [source, text] = index.passage(passage);
    return { text, source, score: score / index.rules.scale };
  });
}

/** By passage, the sum of the weights of the query's terms. */
function* scoresOf(index: Index, query: string): Work<Map<number, number>> {
  const tokenizer = new Tokenizer(index.rules.alphabet);
  const folded = tokenizer.fold(query);
  const tokens = new Set(tokenizer.split(folded));
  const terms = yield* shortWordsIn(index, folded);
  for (const token of tokens) {
    terms.add(stem(token, index.rules.endings));
    yield;
  }
  const scores = new Map<number, number>();
  for (const term of terms) {
    yield;
    const numbers = index.postings(term).split(" ");
    let passage = 0;
    for (let at = 0; at + 1 < numbers.length; at += 2) {
      passage += Number(numbers[at]);
      scores.set(passage, (scores.get(passage) ?? 0) + Number(numbers[at + 1]));
    }
  }
  return scores;
}

/** The passages that reach the lowest of the best scores. A common word finds far more. */
function contenders(scores: Map<number, number>, topK: number) {
  const least = Float64Array.from(scores.values()).sort().slice(-topK)[0] ?? 0;
  const found: { passage: number; score: number }[] = [];
  scores.forEach((score, passage) => {
    if (score >= least) found.push({ passage, score });
  });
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
