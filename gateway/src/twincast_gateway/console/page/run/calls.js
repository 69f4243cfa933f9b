// The lines of a run's calls. One that did not succeed says why, and what the operator can do.

import { codeBlock, configured, element } from "../dom.js";
import { words } from "../words/index.js";

const TONES = {
  ok: "good",
  error: "bad",
  invalid: "bad",
  blocked: "bad",
  unknown: "waiting",
  withheld: "waiting",
  unsure: "waiting",
  waiting: "waiting",
  running: "busy",
};
const STATUS_BY_CAUSE = { approve: "denied", tool_result: "withheld" };

/** One tool's calls that began together. A refused call has a result, but never began. */
export class Batch {
  #name;
  #addRow;
  #rows = [];
  #calls = [];
  #results = [];

  constructor(name, addRow) {
    this.#name = name;
    this.#addRow = addRow;
  }

  get hasResults() {
    return this.#results.length > 0;
  }

  call(args) {
    this.#calls.push(args);
    this.#draw("running");
  }

  result(event) {
    this.#results.push(event);
    this.#draw("running");
  }

  close() {
    if (this.#results.length < this.#calls.length) this.#draw("unfinished");
  }

  #draw(otherwise) {
    const calls = [...this.#calls];
    let refusals = this.#results.filter(({ status }) => status !== "invalid").length - calls.length;
    for (let index = 0; index < this.#results.length || calls.length > 0; index++) {
      const result = this.#results[index] ?? { status: otherwise };
      const mayBeRefused =
        result.status === "blocked" && result.cause !== "tool_result" && !result.stop;
      const wasRefused = result.status === "invalid" || (mayBeRefused && refusals-- > 0);
      const args = wasRefused ? null : calls.shift();
      const line = callLine(this.#name, statusOf(result), args);
      this.#rows[index] ??= this.#addRow();
      const row = this.#rows[index];
      const details = args && element("details", element("summary.line", ...line), codeBlock(args));
      if (details) details.open = Boolean(row.firstChild?.open);
      row.replaceChildren(details || element("div.line", ...line), ...explanation(result));
    }
  }
}

/** The engine has one word, `blocked`, for several things that differ to a person. */
function statusOf({ status, cause, stop }) {
  if (status !== "blocked") return status;
  return stop === "approval_required" ? "waiting" : (STATUS_BY_CAUSE[cause] ?? status);
}

export function callLine(name, status, args) {
  return [
    element("span.kind", words.kinds.tool),
    element("code", name),
    element("span.glimpse", args),
    element(`span.state.${TONES[status] ?? "plain"}`, words.statuses[status] ?? status),
  ];
}

/** The message is the one that the model got, in the snapshot's English. */
function explanation({ status, cause, message, variables }) {
  if (variables === undefined) return [];
  const said =
    words.causes[cause] ?? (message && configured(element("span", message), { lang: "en" }));
  return [element("p.cause", said, element("span.soft", advice(status, cause, variables)))];
}

function advice(status, cause, variables) {
  if (cause === "approve") return "";
  if (status === "blocked") return words.adviceForBlocked;
  if (status === "invalid") return words.adviceForInvalid;
  return words.adviceForFailed(variables.join(", "));
}
