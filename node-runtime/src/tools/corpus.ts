/** Searches an embedded index. Weights are integers, so the order of adding them cannot matter. */

import type { Corpus } from "../spec/index.ts";
import { type Json, member } from "../values/json.ts";
import { stem, Tokenizer } from "../values/tokens.ts";

/** The best passages. Of two that score alike, the earlier one comes first. */
export function searchCorpus(corpus: Corpus, query: string, topK: number): Json[] {
  const ranked = [...totals(corpus, query)].sort((a, b) => b[1] - a[1] || a[0] - b[0]);
  return ranked.slice(0, topK).map(([passage, total]) => {
    const [source, text] = corpus.passages[passage];
    return { text, source, score: total / corpus.scale };
  });
}

function totals(corpus: Corpus, query: string): Map<number, number> {
  const tokens = new Set(new Tokenizer(corpus.alphabet).tokens(query));
  const totals = new Map<number, number>();
  for (const term of new Set([...tokens].map((token) => stem(token, corpus.endings)))) {
    const numbers = member(corpus.postings, term)?.split(" ") ?? [];
    let passage = 0;
    for (let at = 0; at < numbers.length; at += 2) {
      passage += Number(numbers[at]);
      totals.set(passage, (totals.get(passage) ?? 0) + Number(numbers[at + 1]));
    }
  }
  return totals;
}
