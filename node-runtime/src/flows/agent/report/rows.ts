/** Takes a report's rows from what the run's tools returned. Nothing is fetched or made up. */

import type { Stop } from "../../../core/endings.ts";
import type { FailedCall, Frame } from "../../../core/frame.ts";
import { denyingGuard, redacted } from "../../../core/guards.ts";
import type { ReportFlow, RowRules, Tool } from "../../../spec/index.ts";
import { listAt, membersAt } from "../../../values/fields.ts";
import {
  fromEntries,
  isObject,
  type Json,
  type JsonObject,
  stringifyBigIntegers,
} from "../../../values/json.ts";
import { camelCaseNames } from "../../../values/keys.ts";
import { render } from "../../../values/template.ts";
import { collecting, type Work } from "../../../values/work.ts";
import { decoded, foundAt, has } from "./reading.ts";

/** A report's rows, and the `tool` that gave them. `columns` has the order, which JSON loses. */
export type Table = { tool: string; columns: string[]; rows: JsonObject[] };

/**
 * Takes the latest list, even an empty one: an earlier call may only have led up to it.
 *
 * An empty list does not stand beside a call that was made and failed, which may have had rows.
 */
export function* takeTable(frame: Frame, flow: ReportFlow): Work<Table | Stop> {
  const failures = unmendedFailures(frame, flow.rows);
  for (const { tool, value, args } of frame.evidence.toReversed()) {
    const items = flow.rows.sources.includes(tool) ? yield* listIn(flow.rows, value) : null;
    if (items === null) continue;
    if (items.length === 0 && failures.some((failure) => failure.wasAdmitted)) break;
    // The guards have seen the reply, but as JSON text its escapes could hide a match.
    const call = { tool: frame.tools.get(tool) as Tool, args };
    const guard = yield* denyingGuard(frame, "tool_result", items, call);
    if (guard) return frame.stop("policy_blocked", "rows_denied", { guard });
    const screened = yield* redacted(frame, "tool_result", items, call);
    return yield* table(frame, flow, tool, listAt(screened));
  }
  return whyNoRows(frame, flow.rows, failures);
}

/** Each data tool's failures since its last success. A snapshot without `failure` heeds none. */
function unmendedFailures(frame: Frame, rules: RowRules): FailedCall[] {
  if (rules.failure === undefined) return [];
  const counts = new Map<string, number>();
  for (const use of frame.ledger.toolsUsed) {
    counts.set(use.name, use.status === "ok" ? 0 : (counts.get(use.name) ?? 0) + 1);
  }
  const failures: FailedCall[] = [];
  for (const call of frame.failed.toReversed()) {
    const name = frame.qualified(call.tool);
    const count = counts.get(name);
    if (rules.sources.includes(call.tool) && count) {
      counts.set(name, count - 1);
      failures.push(call);
    }
  }
  return failures.reverse();
}

function whyNoRows(frame: Frame, rules: RowRules, failures: FailedCall[]): Stop {
  const stop = frame.stop("tool_error", "no_rows");
  const call = tellingFailure(failures);
  if (call === null || rules.failure === undefined) return stop;
  const message = render(rules.failure, { tool: call.tool, cause: call.message });
  return stop.with({ message, uncut: call.uncut });
}

/**
 * The failure that says most.
 *
 * A model corrects its call after an error, so the last error counts. It repeats a blocked call
 * until a limit blocks that too, so there the first counts.
 */
function tellingFailure(calls: FailedCall[]): FailedCall | null {
  const errors = calls.filter((call) => call.status === "error" || call.status === "unknown");
  const blocked = calls.filter((call) => call.status === "blocked");
  return errors.at(-1) ?? blocked[0] ?? calls.at(-1) ?? null;
}

function* listIn(rules: RowRules, value: Json): Work<Json[] | null> {
  const whole = yield* decoded(value);
  for (const place of rules.places) {
    const found = yield* decoded(yield* foundAt(whole, place));
    if (Array.isArray(found)) return found;
  }
  return null;
}

function* table(frame: Frame, flow: ReportFlow, tool: string, items: Json[]): Work<Table | Stop> {
  const keys = new Set<string>();
  for (const item of items) {
    if (!isObject(item)) return frame.stop("tool_error", "not_rows", { tool });
    for (const key of Object.keys(item)) keys.add(key);
    yield;
  }
  const names = camelCaseNames([...keys].sort());
  const present = new Set([...names.values()].sort());
  const columns = new Set((flow.rows.columns ?? [...present]).filter((name) => present.has(name)));
  if (items.length > 0 && columns.size === 0) {
    return frame.stop("tool_error", "no_columns", { tool, names: [...present] });
  }
  const rows: JsonObject[] = [];
  let hasData = items.length === 0;
  for (const item of items) {
    // A page would round the integers that a double cannot hold.
    const record = Object.entries(membersAt(stringifyBigIntegers(item)));
    const cells = record.map(([key, cell]) => [names.get(key) ?? key, cell] as const);
    const row = fromEntries(cells.filter(([name]) => columns.has(name)));
    rows.push(row);
    hasData ||= !(yield* isMarkup(flow, row));
    yield;
  }
  if (!hasData) return frame.stop("tool_error", "not_rows", { tool });
  return { tool, columns: [...columns], rows };
}

/** Whether the row is markup. A cell that merely holds some, beside data, is data. */
function* isMarkup(flow: ReportFlow, row: JsonObject): Work<boolean> {
  const keys = Object.keys(row);
  const texts = Object.values(row).filter((cell) => typeof cell === "string");
  const named = yield* collecting(keys, (key) => has(flow.rows.markup_key, key));
  const whole = yield* collecting(texts, (text) => has(flow.rows.markup_cell, text));
  const partly = yield* collecting(texts, (text) => has(flow.markup, text));
  return (
    [...named, ...whole].includes(true) || (texts.length === keys.length && partly.every(Boolean))
  );
}
