// The turns at one address, kept as the gateway has them, and the place to add another.

import { encoded } from "./compose/attachments.js";
import { Composer } from "./compose/composer.js";
import { button, byId, configured, element, notice, say, whileSeen } from "./dom.js";
import { Turn } from "./run/turn.js";
import { Scroller } from "./scroller.js";
import { words } from "./words/index.js";

const SYNC_SECONDS = 3;
const TURNS_A_PAGE = 20;

export class Conversation {
  #gateway;
  #workspace;
  #workflow = null;
  #composer = null;
  #isBegunHere = false;
  #turns = new Map();
  #filesSent = new Map();
  #count = TURNS_A_PAGE;
  #syncs = 0;
  #sought;
  #life = new AbortController();
  #list = element("div.turns");
  #welcome = element("div.welcome");
  #notice = notice();
  #news = configured(element("p.news"), { role: "status" });
  #earlier = button("button.quiet.earlier", words.showEarlier, () => this.#showEarlier());
  #scroller = new Scroller(this.#list, this.#earlier, this.#welcome);
  node = element("section.conversation", this.#news, this.#notice, this.#scroller.node);
  /** The workflow's name and `{workflow, session}`, as far as they are known. */
  name = null;
  place = null;

  /** `address` is null for a caller who has no workflow. */
  constructor(gateway, address, workspace) {
    this.#gateway = gateway;
    this.#workspace = workspace;
    this.address = address;
    this.#sought = address?.run;
    this.#earlier.hidden = true;
    if (address === null) {
      this.#welcome.append(element("p.soft", words.noWorkflows));
      return;
    }
    if (!address.run) this.#settleAt(address);
    whileSeen(SYNC_SECONDS, () => this.#sync(), this.#life.signal);
    this.#sync();
  }

  get hasTurns() {
    return this.#turns.size > 0;
  }

  /** A touch screen would answer with its keyboard, over half of the conversation. */
  focus() {
    if (this.#composer && matchMedia("(pointer: fine)").matches) this.#composer.focus();
    else byId("title").focus();
  }

  /** The runs go on. Only what is on screen is followed, as a browser opens few connections. */
  close() {
    this.#life.abort();
    for (const turn of this.#turns.values()) turn.close();
    this.node.remove();
  }

  #settleAt({ workflow: name, session }) {
    this.name = name;
    this.#workflow = this.#workspace.workflowNamed(name);
    if (!session || !this.#workflow) return;
    this.place = { workflow: name, session };
    const { description, remembers, schema } = this.#workflow;
    const memory = element("p.soft", remembers ? words.remembers : words.forgets);
    this.#welcome.append(element("h2", description || name), memory);
    const unsent = this.#workspace.unsentAt(this.place);
    this.#isBegunHere = unsent.exists;
    this.#composer = new Composer(this.#workflow, unsent, (message) => this.#send(message));
    // A form scrolls with the turns, so that it has room for all its fields on any screen.
    (schema ? this.#scroller.node : this.node).append(this.#composer.node);
  }

  async #sync() {
    const number = ++this.#syncs;
    let shown;
    try {
      shown = await this.#gateway.conversation(this.address, this.#count);
    } catch (error) {
      // A break is reported by what it holds up.
      if (!error.mayPass || !this.#composer) say(this.#notice, error.message);
      return;
    }
    if (number !== this.#syncs || this.#life.signal.aborted) return;
    const isFirst = this.name === null;
    if (isFirst) this.#settleAt(shown);
    const hasChanged = this.#arrange(shown);
    const isLost = !this.hasTurns && !this.#isBegunHere;
    say(this.#notice, isLost ? words.noSuchConversation : "");
    this.#earlier.hidden = !shown.has_earlier;
    this.#drawNews(shown);
    if (isFirst || hasChanged) this.#changed();
    this.#seek(shown);
  }

  /** Gives whether a turn has come or gone. One stays in place, or its report would load again. */
  #arrange({ runs, has_earlier: hasEarlier }) {
    const before = [...this.#turns.keys()].join();
    const keepsOlder = hasEarlier && this.#turns.has(runs[0].run_id);
    for (const [id, turn] of this.#turns) {
      if (keepsOlder || runs.some((run) => run.run_id === id)) continue;
      turn.close();
      this.#turns.delete(id);
      this.#isBegunHere = false;
    }
    let next = null;
    for (const run of runs.toReversed()) {
      const turn = this.#turns.get(run.run_id) ?? this.#add(run, next);
      turn.update(run);
      this.#composer?.noteArrival(run.key);
      next = turn.node;
    }
    this.#count = Math.max(this.#count, this.#turns.size);
    return before !== [...this.#turns.keys()].join();
  }

  #add(run, next) {
    const turn = new Turn(this.#gateway, run, {
      onChange: () => this.#changed(),
      retrying: (asked) => this.#retrying(run.run_id, asked),
    });
    this.#turns.set(run.run_id, turn);
    this.#list.insertBefore(turn.node, next);
    return turn;
  }

  #drawNews({ version, session }) {
    if (this.#news.hasChildNodes()) return;
    if (session === null) this.#news.append(words.begunElsewhere);
    if (!this.#composer || !version || version === this.#workflow.version) return;
    const upgrade = () =>
      this.#workspace.onOutdated().catch(({ message }) => say(this.#notice, message));
    this.#news.append(
      words.newVersion(version),
      button("button", words.useVersion(version), upgrade),
    );
  }

  /** An address that names a run opens at that run. */
  #seek({ has_earlier: hasEarlier }) {
    const turn = this.#turns.get(this.#sought);
    if (this.#sought && !turn && hasEarlier) return this.#showEarlier();
    if (turn) this.#scroller.reveal(turn.node);
    this.#sought = null;
  }

  #showEarlier() {
    this.#count += TURNS_A_PAGE;
    this.#scroller.holdStill();
    this.#sync();
  }

  async #send({ key, input, files }) {
    const { version } = this.#workflow;
    const message = { ...this.place, version, key, input };
    try {
      const run = await this.#gateway.start({
        ...message,
        files: await Promise.all(files.map(encoded)),
      });
      if (this.#life.signal.aborted) return;
      this.#filesSent.set(run.run_id, files);
      if (!this.#turns.has(run.run_id)) this.#add(run, null).update(run);
      this.#scroller.follow(this.#turns.get(run.run_id).node);
      this.#changed();
    } finally {
      // This also outdates a request that was answered before the run began.
      this.#sync();
    }
  }

  /** A way to send a message again, or null. The key is its run's id, so that happens once. */
  #retrying(runId, asked) {
    const files = this.#filesSent.get(runId) ?? [];
    if (!this.#composer || !asked?.input || files.length !== asked.files.length) return null;
    const { text, json = JSON.stringify(text) } = asked.input;
    const input = this.#workflow.schema ? json : (text ?? json);
    return () => this.#send({ key: runId, input, files });
  }

  #changed() {
    this.#composer?.hold([...this.#turns.values()].some((turn) => turn.isRunning));
    this.#welcome.hidden = this.hasTurns;
    this.#workspace.onChange();
  }
}
