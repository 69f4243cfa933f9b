// A call that paused its run: the question, and then what became of it, wherever it was answered.

import { button, codeBlock, element } from "../dom.js";
import { words } from "../words/index.js";

export class Approval {
  #leg;
  #tool;
  #heading = element("h3");
  #actions;
  /** Whether the gateway took this page's answer, and not another's. */
  isAnsweredHere = false;

  /** Neither button takes the focus, so that no key meant for a message can approve. */
  constructor({ tool, args }, leg, answer) {
    this.#leg = leg;
    this.#tool = tool;
    // The second half of a double click could land on the next question.
    const answering = (action) => (click) => click.detail > 1 || answer(action);
    this.#actions = element(
      "div.actions",
      button("button.primary", words.approve, answering("approve")),
      button("button", words.deny, answering("deny")),
    );
    this.node = element("div.approval", this.#heading, codeBlock(args), this.#actions);
  }

  draw(run) {
    const { state, leg, decisions } = run;
    const isOpen = state === "paused" && leg === this.#leg;
    const decision = decisions[this.#leg];
    // An answer that the gateway could not act on is asked for again, as a new question.
    this.node.hidden = !isOpen && decision === undefined && leg > this.#leg;
    this.node.className = isOpen ? "approval" : "decision";
    this.#actions.hidden = !isOpen;
    const text = (isOpen ? words.allowCall : this.#ending(decision, run))(this.#tool);
    if (this.#heading.textContent !== text) this.#heading.textContent = text;
  }

  #ending(isApproved, { state, tools_used: tools, warning }) {
    if (isApproved === undefined) return words.neverAnswered;
    // The calls of one batch wait until all of them are answered.
    const hasNoCall = tools?.every(({ name }) => name !== this.#tool) && !warning;
    if (isApproved && state === "finished" && hasNoCall) return words.approvedInVain;
    if (this.isAnsweredHere) return isApproved ? words.approved : words.denied;
    return isApproved ? words.alreadyApproved : words.alreadyDenied;
  }
}
