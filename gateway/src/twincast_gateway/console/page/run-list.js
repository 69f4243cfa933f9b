// The caller's runs, from every client, a page at a time.

import { button, byId, element } from "./dom.js";
import { standing, startTime } from "./record.js";

const REFRESH_MILLISECONDS = 15_000;

export class RunList {
  #gateway;
  #onOpen;
  #inputOf;
  #cursors = [];
  #entries = new Map();
  #drawn = "";
  #marked = null;
  #requests = 0;

  constructor(gateway, { onOpen, inputOf }) {
    this.#gateway = gateway;
    this.#onOpen = onOpen;
    this.#inputOf = inputOf;
    const refreshIfSeen = () => document.hidden || this.refresh();
    document.addEventListener("visibilitychange", refreshIfSeen);
    setInterval(refreshIfSeen, REFRESH_MILLISECONDS);
    this.refresh();
  }

  mark(runId) {
    this.#marked = runId;
    for (const [id, entry] of this.#entries) entry.ariaCurrent = id === runId ? "true" : null;
  }

  async refresh() {
    const request = ++this.#requests;
    try {
      const page = await this.#gateway.runs(this.#cursors.at(-1));
      if (request === this.#requests) this.#draw(page);
    } catch (error) {
      byId("runs-note").textContent = error.message;
    }
  }

  #draw({ runs, older }) {
    const cursors = this.#cursors;
    byId("runs-note").textContent = runs.length > 0 ? "" : "None yet.";
    byId("newer").hidden = cursors.length === 0;
    byId("newer").onclick = () => this.#turnTo(cursors.slice(0, -1));
    byId("older").hidden = older === null;
    byId("older").onclick = () => this.#turnTo([...cursors, older]);

    const content = JSON.stringify(runs.map((record) => [record, this.#inputOf(record.run_id)]));
    if (content === this.#drawn) return;
    this.#drawn = content;
    const [focused] = [...this.#entries].find(([, each]) => each === document.activeElement) ?? [];
    this.#entries = new Map(runs.map((record) => [record.run_id, this.#entry(record)]));
    byId("runs").replaceChildren(...[...this.#entries.values()].map((each) => element("li", each)));
    this.#entries.get(focused)?.focus();
    this.mark(this.#marked);
  }

  async #turnTo(cursors) {
    this.#cursors = cursors;
    await this.refresh();
    byId("runs").querySelector("button")?.focus();
  }

  #entry(record) {
    const { label, tone } = standing(record);
    const name = element("span.name", this.#inputOf(record.run_id) || record.workflow);
    const entry = button("button.entry", name, () => this.#onOpen(record));
    entry.append(element("small", element(`span.state.${tone}`, label), startTime(record)));
    if (record.warning) entry.append(element("small", "A write may have happened"));
    return entry;
  }
}
