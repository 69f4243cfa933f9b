/** Searches an embedded index. Weights are integers, so the order of adding them cannot matter. */

import type { Corpus } from "../spec/index.ts";
import { type Json, member } from "./json.ts";
import { ascending, total } from "./numbers.ts";
import { stem, Tokenizer } from "./tokens.ts";
import type { Work } from "./work.ts";

/** The best passages. Of two that score alike, the earlier one comes first. */
export function* searchCorpus(corpus: Corpus, query: string, topK: number): Work<Json[]> {
  const found = [...(yield* weightsOf(corpus, query))];
  const scored = found.map(([passage, weights]) => ({ passage, score: total(weights) }));
  const inOrder = ascending(scored, (each) => each.passage);
  const best = ascending(inOrder, (each) => -each.score).slice(0, topK);
  return best.map(({ passage, score }) => {
    const [source, text] = corpus.passages[passage] as [string, string];
    return { text, source, score: score / corpus.scale };
  });
}

/** By passage, the weight of each of the query's terms that it has. */
function* weightsOf(corpus: Corpus, query: string): Work<Map<number, number[]>> {
  const tokens = new Set(new Tokenizer(corpus.alphabet).tokens(query));
  const terms = new Set<string>();
  for (const token of tokens) {
    terms.add(stem(token, corpus.endings));
    yield;
  }
  const weights = new Map<number, number[]>();
  for (const term of terms) {
    yield;
    const numbers = member(corpus.postings, term)?.split(" ") ?? [];
    let passage = 0;
    for (let at = 0; at < numbers.length; at += 2) {
      passage += Number(numbers[at]);
      const earlier = weights.get(passage) ?? [];
      earlier.push(Number(numbers[at + 1]));
      weights.set(passage, earlier);
    }
  }
  return weights;
}
