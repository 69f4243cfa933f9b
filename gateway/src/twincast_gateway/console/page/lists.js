// The caller's conversations, or their runs from every client, a page at a time.

import { hashOf } from "./address.js";
import { byId, configured, element, say, whileSeen } from "./dom.js";
import { standing, startTime } from "./run/record.js";
import { words } from "./words/index.js";

const REFRESH_SECONDS = 15;
const KINDS = ["conversations", "runs"];
const SHORT_ID = 8;

export class Lists {
  #gateway;
  #kind;
  #cursors = [];
  #drawn = "";
  #marked = [];
  #requests = 0;

  constructor(gateway, onChoose) {
    this.#gateway = gateway;
    for (const kind of KINDS) byId(`show-${kind}`).onclick = () => this.#show(kind);
    byId("list").onclick = onChoose;
    whileSeen(REFRESH_SECONDS, () => this.refresh());
    this.#show(KINDS[0]);
  }

  mark(hashes) {
    this.#marked = hashes;
    for (const link of links()) link.ariaCurrent = hashes.includes(link.hash) ? "page" : null;
  }

  async refresh() {
    const request = ++this.#requests;
    try {
      const page = await this.#gateway.list(this.#kind, this.#cursors.at(-1));
      if (request === this.#requests) this.#draw(page);
    } catch (error) {
      say(byId("list-note"), error.message);
    }
  }

  #show(kind) {
    this.#kind = kind;
    this.#cursors = [];
    for (const each of KINDS) byId(`show-${each}`).ariaPressed = String(each === kind);
    byId("list").ariaLabel = words[kind];
    this.refresh();
  }

  #draw({ entries, older }) {
    const cursors = this.#cursors;
    say(byId("list-note"), entries.length > 0 ? "" : words.noneYet);
    byId("newer").hidden = cursors.length === 0;
    byId("newer").onclick = () => this.#turnTo(cursors.slice(0, -1));
    byId("older").hidden = older === null;
    byId("older").onclick = () => this.#turnTo([...cursors, older]);

    const content = JSON.stringify(entries);
    if (content === this.#drawn) return;
    this.#drawn = content;
    const focused = links().find((link) => link === document.activeElement)?.hash;
    byId("list").replaceChildren(...entries.map((each) => element("li", entry(each))));
    links()
      .find((link) => link.hash === focused)
      ?.focus();
    this.mark(this.#marked);
  }

  async #turnTo(cursors) {
    this.#cursors = cursors;
    await this.refresh();
    links()[0]?.focus();
  }
}

function links() {
  return [...byId("list").querySelectorAll("a")];
}

/** A conversation stands as its latest run does, unless an earlier one waits for approval. */
function entry(record) {
  const { workflow, session, run_id: run, title, tools_used: tools = [], warning } = record;
  const { label, tone } = standing(
    record.is_paused ? { stop_reason: "approval_required" } : record,
  );
  const used = [...new Set(tools.map(({ name }) => name))].join(", ");
  const link = element(
    "a.entry",
    element("span.name", title || used || workflow),
    element(
      "small",
      element("span.name", session ? workflow : `${workflow} · ${run.slice(0, SHORT_ID)}`),
    ),
    element("small", element(`span.state.${tone}`, label), startTime(record, !session)),
    (warning || record.has_unknown_write) && element("small.unsettled", words.writeMayHaveHappened),
  );
  return configured(link, { href: hashOf(session ? { workflow, session } : { run }) });
}
