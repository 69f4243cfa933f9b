// What a run has done so far: its stages or nodes, its calls, its guards and its verdicts.

import { configured, element } from "../dom.js";
import { words } from "../words/index.js";
import { Batch, callLine } from "./calls.js";

export class Trace {
  #rail = configured(element("ol.rail"), { ariaLabel: words.stages });
  #steps = configured(element("ol.steps"), { ariaLabel: words.steps, tabIndex: 0 });
  #stops = new Map();
  #current = null;
  #batches = new Map();
  #attempt = 0;
  #drawn = 0;
  #heard = 0;
  node = element("div.trace", this.#rail, this.#steps);

  /** Each connection tells the run from its start, and what has been drawn is passed over. */
  tell(event) {
    if (event.type === "attempt") {
      if (event.attempt !== this.#attempt) this.#clear(event.attempt);
      this.#heard = 0;
    }
    if (++this.#heard <= this.#drawn) return;
    this.#drawn = this.#heard;
    this.#draw(event);
  }

  /** Events get erased, and a run that the gateway ended has none. The record is always true. */
  settle(run) {
    const { attempt: last, tools_used: tools, criteria_applied: criteria } = run;
    this.#moveTo(null);
    for (const batch of this.#batches.values()) batch.close();
    if (this.#drawn > 1 && this.#attempt === last) return;
    this.#clear(0);
    for (const use of tools)
      this.#add(element("li.line", ...callLine(use.name, recorded(use, run))));
    for (const [attempt, scores] of Map.groupBy(criteria, (score) => score.attempt)) {
      this.#add(verdict(words.answerNumber(attempt), null, scores));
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
        return this.#enter(
          event.workflow,
          words.stageNames[event.stage] ?? event.stage ?? event.node,
        );
      case "route":
        return this.#add(
          step("route", element("code", within(event.node)), words.took(event.port)),
        );
      case "fallback":
        return this.#add(step("route", element("code", within(event.role)), words.fellBack(event)));
      case "guard":
        return this.#add(guard(event));
      case "verdict":
        return this.#add(
          verdict(within(words.answerNumber(event.attempt)), event.accepted, event.criteria),
        );
      case "tool_call":
        if (this.#batches.get(event.name)?.hasResults) this.#batches.delete(event.name);
        return this.#batchOf(event.name).call(event.args);
      case "omitted":
        return this.#add(element("li.soft", words.omitted));
      case "tool_result":
        return this.#batchOf(event.name).result(event);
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

/** What a record can say of a call, with no event to explain its status. */
function recorded({ name, status }, { stop_reason: reason, unsure, callers }) {
  if (status !== "blocked") return status;
  if (unsure.includes(name)) return "unsure";
  const wasCutShort = callers.includes(name) && ["cancelled", "approval_required"].includes(reason);
  return wasCutShort ? "unfinished" : status;
}

function step(kind, ...parts) {
  return element("li.line", element("span.kind", words.kinds[kind]), ...parts);
}

/** A guard has no name but its place in the workflow's file, so it is told by what it does. */
function guard({ guard: name, workflow, kind, ...rule }) {
  const number = Number(name.match(/\[(\d+)\]/)?.[1]) + 1;
  const place = words.guardPlace(number, workflow);
  return step("guard", element("span.rule", words.guards[kind](rule)), element("span.soft", place));
}

function verdict(name, isAccepted, criteria) {
  const scores = criteria.map(({ name, score, passed }) =>
    element(`span.score.${passed ? "good" : "bad"}`, `${passed ? "✓" : "✗"} ${name} ${score}`),
  );
  const [tone, word] = isAccepted ? ["good", words.accepted] : ["bad", words.rejected];
  const ruling = isAccepted !== null && element(`span.state.${tone}`, word);
  return step("judge", element("code", name), element("span.scores", ...scores), ruling);
}
