// What a run has done so far: its stages or nodes, its calls, its guards and its verdicts.

import { codeBlock, configured, element } from "./dom.js";

const TONES = {
  ok: "good",
  error: "bad",
  invalid: "bad",
  blocked: "bad",
  unknown: "waiting",
  running: "busy",
};
const GUARDS = { deny: "denied", redact: "redacted", approve: "asked for approval" };

export class Trace {
  #rail = configured(element("ol.rail"), { ariaLabel: "Stages" });
  #steps = configured(element("ol.steps"), { ariaLabel: "Tools and criteria" });
  #stops = new Map();
  #current = null;
  #batches = new Map();
  #attempt = 0;
  #drawn = 0;
  #heard = 0;
  node = element("div.trace", this.#rail, this.#steps);

  /** Each connection tells the run from its start. False for what has been drawn already. */
  tell(event) {
    if (event.type === "attempt") {
      if (event.attempt !== this.#attempt) this.#clear(event.attempt);
      this.#heard = 0;
    }
    if (++this.#heard <= this.#drawn) return false;
    this.#drawn = this.#heard;
    this.#draw(event);
    return true;
  }

  /** Events are content and get erased. The record still has the tools and criteria. */
  settle({ tools_used: tools, criteria_applied: criteria }) {
    this.#moveTo(null);
    for (const batch of this.#batches.values()) batch.close();
    if (this.#drawn > 0) return;
    this.#clear(0);
    for (const { name, status } of tools) this.#add(element("li", ...callLine(name, status)));
    for (const [attempt, scores] of Map.groupBy(criteria, (score) => score.attempt)) {
      this.#add(verdict(`answer ${attempt}`, null, scores));
    }
  }

  #clear(attempt) {
    this.#attempt = attempt;
    this.#drawn = 0;
    this.#stops.clear();
    this.#batches.clear();
    this.#rail.replaceChildren();
    this.#steps.replaceChildren();
  }

  #draw(event) {
    const within = (name) => (event.workflow ? `${event.workflow}/${name}` : name);
    switch (event.type) {
      case "stage":
      case "node":
        return this.#enter(event.workflow, event.stage ?? event.node);
      case "route":
        return this.#add(step("route", within(event.node), `took ${event.port}`));
      case "fallback":
        return this.#add(step("route", within(event.role), `${event.error}: asked ${event.model}`));
      case "guard":
        return this.#add(
          step("guard", within(event.guard), GUARDS[event.kind] ?? "blocked a call"),
        );
      case "verdict":
        return this.#add(
          verdict(within(`answer ${event.attempt}`), event.accepted, event.criteria),
        );
      case "tool_call":
        if (this.#batches.get(event.name)?.hasResults) this.#batches.delete(event.name);
        return this.#batchOf(event.name).call(event.args);
      case "omitted":
        return this.#add(element("li.soft", "The run went on. Its later steps are not shown."));
      case "tool_result":
        return this.#batchOf(event.name).result(event.status);
    }
  }

  /** The rail has the top workflow's places, and a sub-workflow's beside the one that called it. */
  #enter(workflow, place) {
    if (workflow) {
      if (this.#current) this.#current.dataset.inner = `${workflow}/${place}`;
      return;
    }
    if (!this.#stops.has(place)) {
      this.#stops.set(place, this.#rail.appendChild(element("li", place)));
    }
    // No batch outlasts the stage or node that it began in.
    this.#batches.clear();
    this.#moveTo(this.#stops.get(place));
  }

  #moveTo(stop) {
    this.#current?.removeAttribute("aria-current");
    this.#current?.removeAttribute("data-inner");
    this.#current = stop;
    stop?.setAttribute("aria-current", "step");
  }

  #batchOf(name) {
    if (!this.#batches.has(name)) {
      this.#batches.set(name, new Batch(name, () => this.#add(element("li"))));
    }
    return this.#batches.get(name);
  }

  #add(item) {
    return this.#steps.appendChild(item);
  }
}

/** One tool's calls that began together. A refused call has a result, but never began. */
class Batch {
  #name;
  #addRow;
  #rows = [];
  #calls = [];
  #statuses = [];

  constructor(name, addRow) {
    this.#name = name;
    this.#addRow = addRow;
  }

  get hasResults() {
    return this.#statuses.length > 0;
  }

  call(args) {
    this.#calls.push(args);
    this.#draw("running");
  }

  result(status) {
    this.#statuses.push(status);
    this.#draw("running");
  }

  close() {
    if (this.#statuses.length < this.#calls.length) this.#draw("unfinished");
  }

  #draw(otherwise) {
    const calls = [...this.#calls];
    let refusals = this.#statuses.filter((status) => status !== "invalid").length - calls.length;
    for (let index = 0; index < this.#statuses.length || calls.length > 0; index++) {
      const status = this.#statuses[index] ?? otherwise;
      const wasRefused = status === "invalid" || (status === "blocked" && refusals-- > 0);
      const args = wasRefused ? null : calls.shift();
      const line = callLine(this.#name, status, args);
      this.#rows[index] ??= this.#addRow();
      const row = this.#rows[index];
      if (!args) {
        row.replaceChildren(...line);
        continue;
      }
      const details = element("details", element("summary", ...line), codeBlock(args));
      row.replaceChildren(configured(details, { open: Boolean(row.firstChild?.open) }));
    }
  }
}

function callLine(name, status, args) {
  return [
    element("span.kind", "tool"),
    element("code", name),
    element("span.glimpse", args),
    element(
      `span.state.${TONES[status] ?? "plain"}`,
      status === "unknown" ? "may have happened" : status,
    ),
  ];
}

function step(kind, name, ...rest) {
  return element("li", element("span.kind", kind), element("code", name), ...rest);
}

function verdict(name, isAccepted, criteria) {
  const scores = criteria.map(({ name, score, passed }) =>
    element(`span.score.${passed ? "good" : "bad"}`, `${passed ? "✓" : "✗"} ${name} ${score}`),
  );
  const [tone, word] = isAccepted ? ["good", "accepted"] : ["bad", "rejected"];
  const ruling = isAccepted !== null && element(`span.state.${tone}`, word);
  return step("judge", name, element("span.scores", ...scores), ruling);
}
