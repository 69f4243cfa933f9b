/** The report stage: from the rows to a page, and to a notice in place of the model's answer. */

import { compute } from "../../../core/compute.ts";
import { type Answer, type Ending, Stop } from "../../../core/endings.ts";
import type { Frame } from "../../../core/frame.ts";
import { acceptValue, screenedText } from "../../../core/output.ts";
import { runBatch } from "../../../core/tools/batch.ts";
import type { Outcome } from "../../../core/tools/outcome.ts";
import type { Phrases, Renderer, ReportFlow, Tool } from "../../../spec/index.ts";
import { digestWritten, type JsonObject } from "../../../values/json.ts";
import { writing } from "../../../values/large-json.ts";
import { asText, render } from "../../../values/template.ts";
import { collecting, type Work } from "../../../values/work.ts";
import type { Dialogue } from "../dialogue.ts";
import { foundAt, has } from "./reading.ts";
import { type Table, takeTable } from "./rows.ts";
import { writeTitle } from "./title.ts";

// A renderer is told whether a call gave rows, and knows no other statuses.
const STATUSES: Record<string, string> = { unknown: "error" };

/** A report's title, the request, the question that it became, and what the model said. */
type Texts = { title: string; request: string; question: string; said: string };

export async function makeReport(
  frame: Frame,
  flow: ReportFlow,
  dialogue: Dialogue,
  request: string,
  answer: Answer,
): Promise<Ending> {
  frame.enter("report");
  const table = await compute(frame, takeTable(frame, flow));
  if (table instanceof Stop) return table;
  const words = await compute(frame, phrases(flow, request));
  if (words instanceof Stop) return words;
  if (table.rows.length === 0) return compute(frame, acceptValue(frame, words.empty));
  const written = await writeTitle(frame, flow, request, dialogue, table);
  if (written instanceof Stop) return written;
  const title = written || words.title;
  const facts = { title, count: table.rows.length };
  const notice = await compute(frame, acceptValue(frame, render(words.notice, facts)));
  if (notice instanceof Stop) return notice;
  // After a tool with `ends_run`, the answer is that tool's value and not the model's.
  const last = dialogue.messages.at(-1);
  const said = last?.role === "assistant" && last.calls.length === 0 ? asText(answer.value) : "";
  const texts = { title, request, question: dialogue.question, said };
  const data = await compute(frame, payload(frame, flow, words, texts, table));
  const page = data instanceof Stop ? data : await renderPage(frame, flow.renderer, data);
  if (page instanceof Stop) return page;
  frame.artifacts.push({ media_type: flow.renderer.media_type, title, content: page });
  return notice;
}

/** Those of the request's language. The last language takes any request. */
function* phrases(flow: ReportFlow, request: string): Work<Phrases> {
  const fitting = yield* collecting(flow.phrases, (each) => has(each.language, request));
  return flow.phrases[fitting.indexOf(true)] as Phrases;
}

function* payload(
  frame: Frame,
  flow: ReportFlow,
  words: Phrases,
  texts: Texts,
  table: Table,
): Work<string> {
  const question = yield* quoted(frame, flow, texts.question);
  const report = provenance(frame, flow, words, question, table);
  if (flow.columns) report.columns = flow.columns;
  report.title = texts.title;
  report.question = yield* quoted(frame, flow, texts.request);
  const isMarkup = yield* has(flow.markup, texts.said);
  report.answer = isMarkup ? "" : yield* quoted(frame, flow, texts.said);
  const content = yield* writing([report, table.rows]);
  report.id = digestWritten(content).replace("sha256:", "").slice(0, 12);
  return yield* writing({ report, rows: table.rows });
}

function provenance(
  frame: Frame,
  flow: ReportFlow,
  words: Phrases,
  question: string,
  table: Table,
): JsonObject {
  const sources = new Map(flow.rows.sources.map((name) => [frame.qualified(name), name]));
  const evidence = frame.ledger.toolsUsed
    .filter((use) => sources.has(use.name) && use.status !== "invalid")
    .map((use) => ({
      tool: sources.get(use.name) as string,
      status: STATUSES[use.status] ?? use.status,
    }));
  return {
    category: flow.category,
    generatedAt: frame.run.facts.now ?? null,
    requestedBy: frame.run.facts.caller ?? null,
    execution: {
      question,
      tool: table.tool,
      columns: table.columns,
      rowCount: table.rows.length,
    },
    evidence,
    limitation: evidence.length > 1 ? words.partial : words.limitation,
  };
}

function* quoted(frame: Frame, flow: ReportFlow, text: string): Work<string> {
  return frame.wording.shortened((yield* screenedText(frame, text)) ?? "", flow.text_characters);
}

async function renderPage(frame: Frame, renderer: Renderer, data: string): Promise<string | Stop> {
  const tool = renderer.tool;
  const args = { [renderer.argument]: data };
  const outcomes = await runBatch(frame, [{ tool: frame.tools.get(tool) as Tool, args }]);
  if (outcomes instanceof Stop) return outcomes;
  const outcome = outcomes[0] as Outcome;
  if (outcome.status !== "ok") {
    const { message: cause = "", uncut = null } = outcome;
    return frame.stop("tool_error", "renderer_failed", { tool, cause }).with({ uncut });
  }
  for (const place of renderer.places) {
    const page = await compute(frame, foundAt(outcome.value, place));
    if (page instanceof Stop || (typeof page === "string" && page)) return page;
  }
  return frame.stop("tool_error", "no_page", { tool });
}
