// One run on screen: what was asked, what is happening, and how it ended.

import { button, configured, element, notice, say } from "../dom.js";
import { words } from "../words/index.js";
import { Approval } from "./approval.js";
import { Draft } from "./draft.js";
import { copyButton, ending, isWorthRetrying } from "./ending.js";
import { isSettled, spending, standing } from "./record.js";
import { Trace } from "./trace.js";

const PAUSE_SECONDS = 0.25;

export class Turn {
  #gateway;
  #conversation;
  #run;
  #asked;
  #approvals = new Map();
  #question = element("div.question");
  #trace = new Trace();
  #calls = configured(element("div.approvals"), { ariaLive: "polite" });
  #draft = new Draft();
  #outcome = element("div.outcome");
  #notice = notice();
  #state = configured(element("span"), { role: "status" });
  #spending = element("span");
  #id = element("span.id");
  #cancel = button("button.quiet", words.cancelRun, () => this.#act("cancel"));
  #buttons = element("span.buttons", this.#cancel);
  #following = null;
  /** The leg and state whose ending is on screen. */
  #settledAt = null;
  /** The requests that are on their way. One that hangs holds up no other. */
  #acting = new Set();

  /** `position` says how far the run has got. Nothing is loaded before the first `update`. */
  constructor(gateway, position, conversation) {
    this.#gateway = gateway;
    this.#conversation = conversation;
    const footer = element("footer", this.#state, this.#spending, this.#id, this.#buttons);
    const parts = [this.#trace.node, this.#calls, this.#draft.node, this.#outcome, this.#notice];
    this.node = element("article.turn", this.#question, element("div.card", ...parts, footer));
    configured(this.node, { tabIndex: -1, ariaLabel: words.turn });
    // A screen reader is not to read out a whole conversation as it loads.
    if (position.state !== "finished") this.#outcome.ariaLive = "polite";
    this.#drawRecord(position);
  }

  get isRunning() {
    return !isSettled(this.#run);
  }

  /** The run may have been answered or cancelled in another tab, or by another client. */
  update(position) {
    if (this.#following === null && stageOf(position) !== this.#settledAt) this.#follow();
  }

  close() {
    this.#following?.abort();
    this.node.remove();
  }

  /** The run goes on whatever becomes of the connection, so a break is only waited out. */
  async #follow() {
    this.#following?.abort();
    this.#following = new AbortController();
    const { signal } = this.#following;
    let hadBreak = false;
    while (!signal.aborted) {
      let seconds = PAUSE_SECONDS;
      try {
        for await (const line of this.#gateway.follow(this.#run.run_id, signal)) {
          if (signal.aborted) return;
          if (hadBreak) say(this.#notice, "");
          hadBreak = false;
          if (this.#hear(line)) return;
        }
      } catch (error) {
        if (signal.aborted) return;
        say(this.#notice, error.message);
        if (!error.mayPass) return;
        hadBreak = true;
        seconds = error.retrySeconds;
      }
      await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    }
  }

  /** True once the run has paused or ended. */
  #hear({ asked, position, event, run }) {
    if (position) this.#begin(asked, position);
    else if (event?.type === "text_delta") this.#draft.add(event.text);
    else if (event?.type === "text_reset") this.#draft.reset();
    else if (event) this.#tell(event);
    else if (isSettled(run)) this.#settle(run);
    return this.#following === null;
  }

  /** Each connection tells the question, the events and the text from their start. */
  #begin(asked, position) {
    this.#draft.reset();
    if (this.#asked === undefined) this.#question.append(...question(asked));
    this.#asked = asked;
    if (!isSettled(position)) this.#move(position);
  }

  #tell(event) {
    this.#trace.tell(event);
    if (this.#run.state === "queued") this.#drawRecord({ ...this.#run, state: "running" });
  }

  #move(position) {
    if (stageOf(position) === stageOf(this.#run)) return;
    this.#settledAt = null;
    this.#outcome.replaceChildren();
    this.#drawRecord(position);
    this.#conversation.onChange();
  }

  #settle(run) {
    this.#following = null;
    if (stageOf(run) === this.#settledAt) return;
    const isNews = this.#settledAt !== null || !isSettled(this.#run);
    if (isNews) say(this.#notice, "");
    this.#settledAt = stageOf(run);
    this.#trace.settle(run);
    this.#draft.clear();
    if (run.result?.pending) this.#ask(run.result.pending, run.leg);
    this.#drawRecord(run);
    this.#outcome.replaceChildren(...ending(run));
    if (run.state === "finished") this.#offerButtons(run);
    if (isNews) this.#conversation.onChange();
  }

  #ask(call, leg) {
    if (this.#approvals.has(leg)) return;
    this.#approvals.set(leg, new Approval(call, leg, (action) => this.#act(action, leg)));
    this.#calls.append(this.#approvals.get(leg).node);
  }

  #drawRecord(run) {
    const { label, tone } = standing(run);
    this.#run = run;
    // An ended run that has yet to load does not say how it ended.
    const isKnown = !isSettled(run) || "stop_reason" in run;
    configured(this.#state, { className: `state ${tone}`, textContent: isKnown ? label : "" });
    this.#spending.textContent = spending(run);
    this.#id.textContent = `${run.version} · ${run.run_id}`;
    this.#cancel.hidden = run.state === "finished";
    for (const approval of this.#approvals.values()) approval.draw(run);
  }

  #offerButtons(run) {
    const resend = isWorthRetrying(run) && this.#conversation.retrying(this.#asked);
    const retry =
      resend && button("button.retry", words.retry, () => this.#attempt("retry", resend));
    this.#buttons.replaceChildren(...[retry, copyButton(run.result?.output)].filter(Boolean));
  }

  async #act(action, leg) {
    await this.#attempt(leg ?? action, async () => {
      const position = await this.#gateway.act(this.#run.run_id, action, leg);
      if (leg) this.#approvals.get(leg).isAnsweredHere = true;
      if (this.#run.state === "paused" && position.leg > this.#run.leg) this.#move(position);
    });
    if (this.node.isConnected) this.#follow();
  }

  async #attempt(name, work) {
    if (this.#acting.has(name)) return;
    this.#acting.add(name);
    say(this.#notice, "");
    this.node.focus({ preventScroll: true });
    try {
      await work();
    } catch (error) {
      // The question's own card says who answered it first.
      if (error.code !== "not_paused") say(this.#notice, error.message);
    }
    this.#acting.delete(name);
  }
}

function stageOf({ leg, state }) {
  return `${leg} ${state}`;
}

function question(asked) {
  if (asked === null) return [];
  if (asked.input === null) return [element("p.asked.soft", words.withheldMessage)];
  const names = asked.files.map((name) => element("li", name));
  const { text, json } = asked.input;
  return [
    names.length > 0 &&
      configured(element("ul.attached", ...names), { ariaLabel: words.filesSent }),
    (text ?? json) &&
      configured(element(json ? "pre.asked" : "p.asked", text ?? json), { tabIndex: 0 }),
  ].filter(Boolean);
}
