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
  #sent = new Map();
  #isDeleted = false;
  #count = TURNS_A_PAGE;
  #syncs = 0;
  #known = 0;
  #sought;
  #life = new AbortController();
  #list = element("div.turns");
  #welcome = element("div.welcome");
  #loading = element("p.soft", words.loading);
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
    this.#welcome.append(this.#loading);
    if (!address.run) this.#settleAt(address);
    whileSeen(SYNC_SECONDS, () => this.#sync(), this.#life.signal);
    this.#sync();
  }

  get canBeDeleted() {
    return this.hasTurns && !this.#isDeleted;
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
    const unsent = this.#workspace.unsentAt(this.place);
    this.#isBegunHere = unsent.exists;
    if (unsent.load().isNew) this.#greet();
    this.#composer = new Composer(this.#workflow, unsent, (message) => this.#send(message));
    // A form scrolls with the turns, so that it has room for all its fields on any screen.
    (this.#workflow.schema ? this.#scroller.node : this.node).append(this.#composer.node);
  }

  #greet() {
    const { name, description, remembers } = this.#workflow;
    const memory = element("p.soft", remembers ? words.remembers : words.forgets);
    this.#welcome.replaceChildren(element("h2", description || name), memory);
  }

  /** Requests may overlap, and an answer counts unless the page already knows of a later moment. */
  async #sync() {
    const number = ++this.#syncs;
    let shown;
    try {
      shown = await this.#gateway.conversation(this.address, this.#count);
    } catch (error) {
      // Once the conversation is on screen, a break is reported by what it holds up.
      if (!error.mayPass || this.#welcome.contains(this.#loading)) say(this.#notice, error.message);
      return;
    }
    if (number <= this.#known || this.#life.signal.aborted) return;
    this.#known = number;
    const isFirst = this.name === null;
    if (isFirst) this.#settleAt(shown);
    if (this.#welcome.contains(this.#loading) && this.#composer) this.#greet();
    this.#loading.remove();
    this.#isDeleted = shown.is_deleted;
    const hasChanged = this.#arrange(shown);
    const isLost = !this.hasTurns && !this.#isBegunHere;
    say(this.#notice, isLost ? words.noSuchConversation : "");
    if (!shown.has_earlier && document.activeElement === this.#earlier) this.#scroller.node.focus();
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
    if (session === null)
      this.#news.append(this.#isDeleted ? words.wasDeleted : words.begunElsewhere);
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
      this.#known = this.#syncs;
      this.#sent.set(run.run_id, { input, files });
      if (!this.#turns.has(run.run_id)) this.#add(run, null).update(run);
      this.#scroller.follow(this.#turns.get(run.run_id).node);
      this.#changed();
    } finally {
      this.#sync();
    }
  }

  /** A way to send a message again, or null. The key is its run's id, so that happens once. */
  #retrying(runId, asked) {
    if (this.#sent.has(runId)) return () => this.#send({ ...this.#sent.get(runId), key: runId });
    if (!this.#composer || !asked?.input || asked.is_redacted || asked.files.length > 0)
      return null;
    const { text, json = JSON.stringify(text) } = asked.input;
    const input = this.#workflow.schema ? json : (text ?? json);
    return () => this.#send({ key: runId, input, files: [] });
  }

  #changed() {
    this.#composer?.hold([...this.#turns.values()].some((turn) => turn.isRunning));
    this.#welcome.hidden = this.hasTurns;
    this.#workspace.onChange();
  }
}
