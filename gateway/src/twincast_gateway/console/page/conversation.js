// The turns of one session, and the place to add another.

import { Composer } from "./composer.js";
import { byId, element } from "./dom.js";
import { Turn } from "./turn.js";

const REMEMBERS = "It remembers what was said in this conversation.";
const FORGETS = "Each run stands alone: it does not see the earlier ones.";
const NEAR_PIXELS = 80;

export class Conversation {
  #gateway;
  #onChange;
  #turns = new Map();
  #transcript = element("div.transcript");
  #composer = null;
  #isAtEnd = true;
  #growth = new ResizeObserver(() => this.#keepUp());
  // randomUUID is missing from a page on plain http.
  #session = `console-${crypto.getRandomValues(new Uint32Array(4)).join("-")}`;

  constructor(gateway, workflow, onChange) {
    this.#gateway = gateway;
    this.#onChange = onChange;
    this.workflow = workflow;
    this.node = element("section.conversation", this.#transcript);
    this.#transcript.onscroll = ({ target }) => {
      this.#isAtEnd = target.scrollHeight - target.scrollTop - target.clientHeight < NEAR_PIXELS;
    };
  }

  invite() {
    const { name, description, remembers } = this.workflow;
    const memory = element("p.soft", remembers ? REMEMBERS : FORGETS);
    this.#transcript.append(element("div.welcome", element("h2", description || name), memory));
    this.#composer = new Composer(this.workflow, (input, files) => this.#send(input, files));
    this.node.append(this.#composer.node);
  }

  turnOf(runId) {
    return this.#turns.get(runId);
  }

  /** `input` is null for a run that another page or client started. */
  addTurn(record, input, fileNames = []) {
    const turn = new Turn(this.#gateway, record, input, fileNames, () => this.#changed());
    this.#turns.set(record.run_id, turn);
    this.#transcript.append(turn.node);
    this.#growth.observe(turn.node);
    return turn;
  }

  /** Only what is on screen is followed, as a browser opens few connections to one host. */
  show(runId) {
    this.node.hidden = false;
    for (const turn of this.#turns.values()) turn.watch();
    if (runId) this.turnOf(runId).reveal();
    else if (matchMedia("(pointer: fine)").matches) this.#composer.focus();
    else byId("title").focus();
  }

  hide() {
    this.node.hidden = true;
    for (const turn of this.#turns.values()) turn.unwatch();
  }

  async #send(input, files) {
    const record = await this.#gateway.start(this.workflow.name, input, this.#session, files);
    const names = files.map(({ name }) => name);
    const turn = this.addTurn(record, input, names);
    turn.node.scrollIntoView({ block: "nearest" });
    if (!this.node.hidden) turn.watch();
    this.#changed();
  }

  /** A reader who has scrolled up is left there. */
  #keepUp() {
    if (!this.#isAtEnd || ![...this.#turns.values()].at(-1).isRunning) return;
    this.#transcript.scrollTop = this.#transcript.scrollHeight;
  }

  #changed() {
    this.#composer?.hold([...this.#turns.values()].some((turn) => turn.isRunning));
    this.#onChange();
  }
}
