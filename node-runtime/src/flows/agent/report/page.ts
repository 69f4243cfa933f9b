/** The report stage: from the rows to a page, and to a notice in place of the model's answer. */

import { type Answer, type Ending, Stop } from "../../../core/endings.ts";
import type { Frame } from "../../../core/frame.ts";
import { acceptValue } from "../../../core/output.ts";
import { runBatch } from "../../../core/tools/batch.ts";
import type { Outcome } from "../../../core/tools/outcome.ts";
import type { Phrases, Renderer, ReportFlow, Tool } from "../../../spec/index.ts";
import { canonical, digest, type Json, type JsonObject } from "../../../values/json.ts";
import { asText, render } from "../../../values/template.ts";
import type { Dialogue } from "../dialogue.ts";
import { applyOutputGuards, foundAt, has } from "./reading.ts";
import { type Table, takeTable } from "./rows.ts";
import { writeTitle } from "./title.ts";

// A renderer is told whether a call gave rows, and knows no other statuses.
const STATUSES: Record<string, string> = { unknown: "error" };

export async function makeReport(
  frame: Frame,
  flow: ReportFlow,
  dialogue: Dialogue,
  request: string,
  answer: Answer,
): Promise<Ending> {
  frame.enter("report");
  const phrases = flow.phrases.find((each) => has(each.language, request)) as Phrases;
  const table = takeTable(frame, flow);
  if (table instanceof Stop) return table;
  if (table.rows.length === 0) return acceptValue(frame, phrases.empty);
  const written = await writeTitle(frame, flow, request, dialogue, table);
  if (written instanceof Stop) return written;
  const title = written || phrases.title;
  const notice = acceptValue(frame, render(phrases.notice, { title, count: table.rows.length }));
  if (notice instanceof Stop) return notice;
  // After a tool with `ends_run`, the answer is that tool's value and not the model's.
  const last = dialogue.messages.at(-1);
  const said = last?.role === "assistant" && last.calls.length === 0 ? asText(answer.value) : "";
  const report: JsonObject = {
    ...provenance(frame, flow, phrases, dialogue.question, table),
    title,
    question: quoted(frame, flow, request),
    answer: has(flow.markup, said) ? "" : quoted(frame, flow, said),
  };
  report.id = digest([report, table.rows]).replace("sha256:", "").slice(0, 12);
  const page = await renderPage(frame, flow.renderer, { report, rows: table.rows });
  if (page instanceof Stop) return page;
  frame.artifacts.push({ media_type: flow.renderer.media_type, title, content: page });
  return notice;
}

function provenance(
  frame: Frame,
  flow: ReportFlow,
  phrases: Phrases,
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
      question: quoted(frame, flow, question),
      tool: table.tool,
      columns: table.columns,
      rowCount: table.rows.length,
    },
    evidence,
    limitation: evidence.length > 1 ? phrases.partial : phrases.limitation,
  };
}

function quoted(frame: Frame, flow: ReportFlow, text: string): string {
  return frame.wording.shortened(applyOutputGuards(frame, text), flow.text_characters);
}

async function renderPage(frame: Frame, renderer: Renderer, payload: Json): Promise<string | Stop> {
  const tool = renderer.tool;
  const args = { [renderer.argument]: canonical(payload) };
  const outcomes = await runBatch(frame, [{ tool: frame.tools.get(tool) as Tool, args }]);
  if (outcomes instanceof Stop) return outcomes;
  const outcome = outcomes[0] as Outcome;
  if (outcome.status !== "ok") {
    return frame.stop("tool_error", "renderer_failed", { tool, cause: asText(outcome.message) });
  }
  for (const place of renderer.places) {
    const page = foundAt(outcome.value, place);
    if (typeof page === "string" && page) return page;
  }
  return frame.stop("tool_error", "no_page", { tool });
}
