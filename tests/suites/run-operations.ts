/** The operations of vectors on the parts of a run. It mirrors `run_operations.py`. */

import { halt } from "../../node-runtime/src/core/endings.ts";
import { parseWritten } from "../../node-runtime/src/core/output.ts";
import { requestTokens } from "../../node-runtime/src/core/tokens.ts";
import { UsageError } from "../../node-runtime/src/errors.ts";
import { namesAnother, settleNaming } from "../../node-runtime/src/flows/agent/report/people.ts";
import { checkFiles, takeInput } from "../../node-runtime/src/flows/input.ts";
import { refuseInput } from "../../node-runtime/src/flows/start.ts";
import { openRun } from "../../node-runtime/src/intake.ts";
import { Journal } from "../../node-runtime/src/journal/journal.ts";
import { PortableJournal, portableText } from "../../node-runtime/src/journal/portable.ts";
import { readRecording } from "../../node-runtime/src/journal/recording.ts";
import * as files from "../../node-runtime/src/protocol/files.ts";
import { withFilePieces } from "../../node-runtime/src/protocol/providers/attachments.ts";
import { finishOf, isBadEnding } from "../../node-runtime/src/protocol/providers/finishes.ts";
import { filled, readableBy } from "../../node-runtime/src/protocol/providers/messages.ts";
import { withoutSignedThinking } from "../../node-runtime/src/protocol/providers/reasoning.ts";
import * as registry from "../../node-runtime/src/protocol/providers/registry.ts";
import { AnswerFilter, answerIn } from "../../node-runtime/src/protocol/providers/thoughts.ts";
import { buildingRequest } from "../../node-runtime/src/protocol/requests.ts";
import {
  languagesOf,
  modelsOf,
  nodeTraits,
  type Tags,
  toolTraits,
} from "../../node-runtime/src/spec/index.ts";
import { searchCorpus, WholeIndex } from "../../node-runtime/src/values/corpus.ts";
import { canonical, isObject, type Json } from "../../node-runtime/src/values/json.ts";
import { asText } from "../../node-runtime/src/values/template.ts";
import { finish } from "../../node-runtime/src/values/work.ts";
import { Secrets } from "../../node-runtime/src/world/secrets.ts";

type Contents = Record<string, string>;
type Action = { place?: string; approved?: boolean; stop_reason?: string; replies?: never[] };
type Given = {
  opening?: object;
  records?: Json[];
  contents?: Contents;
  room?: number;
  replay?: boolean;
  actions?: Action[];
};

const SPEC = {
  revision: 2,
  agent: null,
  graph: {},
  bounds: { input_bytes: 100, response_bytes: 200 },
  wording: {
    "history.opening": { kind: "text", parts: ["opening"] },
    "history.unanswered": { kind: "text", parts: ["unanswered"] },
    "stop.input_not_json": {
      kind: "text",
      parts: [{ kind: "path", steps: ["bytes"], filters: [] }],
    },
  },
};
const OPENING = {
  type: "run",
  format: 1,
  spec_digest: "s",
  run_id: "r",
  input: "",
  session: null,
  caller: null,
};

function refusing(operation: (...given: never[]) => unknown) {
  return async (...given: never[]) => {
    try {
      return await operation(...given);
    } catch (error) {
      if (error instanceof UsageError) return { refused: error.message };
      throw error;
    }
  };
}

function asMap(contents: Contents) {
  return new Map(Object.entries(contents));
}

function answerInPieces(tags: Tags[], pieces: string[]) {
  const reader = new AnswerFilter(tags);
  return pieces.map((piece) => reader.read(piece)).join("") + reader.rest();
}

function written(text: string) {
  const value = finish(parseWritten(text));
  return value === undefined ? [] : [value];
}

function readReply(provider: never, sent: { body: Json } | { events: Json[] }) {
  if ("body" in sent) {
    return finish(registry.decodeReply(provider, "application/json", canonical(sent.body)));
  }
  const stream = sent.events.map((event) => `data: ${asText(event)}\n\n`).join("");
  return finish(registry.decodeReply(provider, "text/event-stream", stream));
}

function filesOf(value: Json, given: Contents) {
  const contents = asMap(given);
  const inside = finish(files.filesIn(value, contents));
  return [files.asFile(value, contents), files.listedFiles(value, contents), inside];
}

function naming(
  people: never,
  caller: string,
  request: string,
  question: string,
  rows: never,
  titles: string[],
) {
  const settled = finish(settleNaming(people, caller, request, question, rows));
  const refused = titles.filter((title) => finish(namesAnother(people, caller, settled, title)));
  return [settled.question, refused];
}

function traitsThatHold(traits: object) {
  return Object.fromEntries(Object.entries(traits).filter(([, value]) => value));
}

function halted(code: string, detail: never) {
  const stop = halt({ fault: code, detail }, { fault: () => "" } as never);
  return stop && [stop.reason, stop.depth];
}

function opened(changes: object, input: Json, given: { files?: Json }) {
  const snapshot = { spec: { ...SPEC, ...changes }, digest: "s" } as never;
  const options = Array.isArray(given.files)
    ? { ...given, files: given.files.map(withBytes) }
    : given;
  const opening = openRun(snapshot, input, options as never, new Secrets(["s3cr3t-value"]));
  return { ...opening, run_id: opening.run_id.length };
}

function withBytes(file: Json) {
  const isText = isObject(file) && typeof file.data === "string";
  return isText ? { ...file, data: Buffer.from(file.data as string, "latin1") } : file;
}

function linesOf(given: Given) {
  const records = [{ ...OPENING, ...given.opening }, ...(given.records ?? [])];
  return records.map(asText);
}

async function journalled(given: Given) {
  const recording = readRecording("j", linesOf(given), "s");
  for (const [id, data] of asMap(given.contents ?? {})) recording.contents.set(id, data);
  const [gave, stored]: unknown[][] = [[], []];
  let replies: never[] = [];
  const next = async () => replies.shift() as never;
  const append = async (record: unknown, durable: boolean) =>
    stored.push([record, durable]) <= (given.room ?? 99);
  const world = given.replay ? null : { perform: next, compute: next, elapsed: () => 1 };
  const journal = new Journal(recording, world, { location: "j", append });
  for (const action of given.actions ?? []) {
    replies = [...(action.replies ?? [])];
    gave.push((await act(journal, action)) ?? null);
  }
  return { gave, stored, audit: journal.audit(), elapsed: journal.elapsed() };
}

function act(journal: Journal, action: Action) {
  if (action.place !== undefined) return journal.compute(action.place, null, [].values() as never);
  if (action.approved !== undefined) return journal.answer(action.approved);
  if (action.stop_reason !== undefined) {
    return journal.close(action.stop_reason, journal.traceDigest());
  }
  return journal.perform(action as never);
}

async function reopened(given: Given) {
  const journal = new PortableJournal();
  journal.reopen(` ${linesOf(given).join("\n")}\n\n`, "s");
  await journal.append({ type: "unsent", step: "1.a.1" });
  return journal.text();
}

function asPortable({ bytes, text }: { bytes?: string; text?: Json }) {
  return portableText(bytes === undefined ? text : Buffer.from(bytes, "latin1"));
}

export const RUN_OPERATIONS: Record<string, (...given: never[]) => unknown> = {
  decode_reply: (...sent: Parameters<typeof registry.decodeReply>) =>
    finish(registry.decodeReply(...sent)),
  read_replies: (provider: never, replies: never[]) =>
    replies.map((sent) => readReply(provider, sent)),
  encode_dialogue: registry.encodeDialogue,
  follow_text: (provider: never, events: Json[]) => events.map(registry.followText(provider)),
  is_last_event: (provider: never, events: string[]) =>
    events.map((data) => registry.isLastEvent(provider, data)),
  finishes: (words: string[]) => words.map((word) => [finishOf(word), isBadEnding(word)]),
  answer_in: answerIn,
  answer_in_pieces: (tags: Tags[], cuttings: string[][]) =>
    cuttings.map((pieces) => answerInPieces(tags, pieces)),
  without_signed_thinking: withoutSignedThinking,
  readable_by: readableBy,
  filled: (fillers: never, reader: string, given: never[]) =>
    given.map((message) => filled(fillers, reader, message)),
  with_file_pieces: withFilePieces,
  build_requests: (templates: never[], scope: never, contents: Contents) =>
    templates.map((each) => finish(buildingRequest(each, scope, asMap(contents)))),
  files_of: (given: Json[], contents: Contents) => given.map((value) => filesOf(value, contents)),
  text_of: (contents: Contents, id: string) => files.textOf(asMap(contents), id),
  request_tokens: requestTokens,
  parse_written: written,
  naming,
  search_corpus: (corpus: never, queries: string[], topK: number) =>
    queries.map((query) => finish(searchCorpus(new WholeIndex(corpus), query, topK))),
  tool_traits: (tool: never) => traitsThatHold(toolTraits(tool)),
  node_traits: (node: never) => traitsThatHold(nodeTraits(node)),
  halt: halted,
  take_input: takeInput,
  refuse_input: (code: string) => refuseInput({ spec: SPEC, digest: "s" } as never, code),
  check_files: checkFiles,
  languages_of: languagesOf,
  models_of: (workflow: never) => modelsOf(workflow).map((use) => [use.role, use.model, use.price]),
  open_run: refusing(opened),
  journal: refusing(journalled),
  read_journal: refusing((given: Given) => Boolean(readRecording("j", linesOf(given), "s"))),
  reopen_text: refusing(reopened),
  portable_text: refusing(asPortable),
};
