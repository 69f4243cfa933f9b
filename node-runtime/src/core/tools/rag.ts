/** The `rag` kind of tool. */

import { fault } from "../../protocol/effects.ts";
import type { IndexSearch, RagCall, ServiceSearch } from "../../spec/index.ts";
import { IndexUnreadable, searchCorpus } from "../../values/corpus.ts";
import { textAt, valueAt } from "../../values/fields.ts";
import type { Json } from "../../values/json.ts";
import { asText, type Scope } from "../../values/template.ts";
import { compute } from "../compute.ts";
import { Stop } from "../endings.ts";
import type { Frame } from "../frame.ts";
import { callHttp } from "./http.ts";
import { failure, type Outcome, stopped } from "./outcome.ts";

export async function callRag(
  frame: Frame,
  step: string,
  call: RagCall,
  scope: Scope,
): Promise<Outcome> {
  if (call.kind === "index") return searchIndex(frame, call, textAt(scope, "$", "query"));
  return searchService(frame, step, call, scope);
}

async function searchIndex(frame: Frame, call: IndexSearch, query: string): Promise<Outcome> {
  let hits: Json[] | Stop;
  try {
    const index = frame.run.snapshot.index(call.corpus);
    hits = await compute(frame, searchCorpus(index, query, call.top_k));
  } catch (error) {
    if (error instanceof IndexUnreadable) return failure(frame, fault("index_unreadable"));
    throw error;
  }
  return hits instanceof Stop ? stopped("error", hits) : { status: "ok", value: hits };
}

async function searchService(
  frame: Frame,
  step: string,
  call: ServiceSearch,
  scope: Scope,
): Promise<Outcome> {
  if (call.embed !== null) {
    const embedded = await callHttp(frame, frame.nextStep("embed"), call.embed, scope, false);
    if (embedded.status !== "ok") return embedded;
    const vector = embedded.value;
    if (!Array.isArray(vector) || vector.length === 0 || !vector.every(isNumber)) {
      return failure(frame, fault("no_embedding"));
    }
    scope = { ...scope, vector };
  }
  const found = await callHttp(frame, step, call.search, scope, false);
  if (found.status !== "ok") return found;
  if (!Array.isArray(found.value)) return failure(frame, fault("no_hits"));
  return asHits(frame, found.value.slice(0, call.top_k), call.ids);
}

/** If no hit at all has a text, the tool looks for it in the wrong place, and fails. */
function asHits(frame: Frame, found: Json[], ids: string[] | undefined): Outcome {
  const skipsEmpty = ids !== undefined && found.some((hit) => textAt(hit, "text"));
  const hits: Json[] = [];
  for (const [index, hit] of found.entries()) {
    const number = index + 1;
    const text = valueAt(hit, "text");
    const score = valueAt(hit, "score");
    if (text === null && skipsEmpty) continue;
    const names = ["source", ...(ids ?? [])].map((name) => valueAt(hit, name));
    const source = names.find(isName) ?? valueAt(hit, "source");
    if (typeof text !== "string") {
      return failure(frame, fault("bad_hit", { number, member: "text" }));
    }
    if (typeof source !== "string" && !isNumber(source)) {
      return failure(frame, fault("bad_hit", { number, member: "source" }));
    }
    if (score !== null && !isNumber(score)) {
      return failure(frame, fault("bad_hit", { number, member: "score" }));
    }
    hits.push({ text, source: asText(source), score });
  }
  return { status: "ok", value: hits };
}

function isName(value: Json): boolean {
  return (typeof value === "string" && value !== "") || isNumber(value);
}

function isNumber(value: Json): boolean {
  return typeof value === "number" || typeof value === "bigint";
}
