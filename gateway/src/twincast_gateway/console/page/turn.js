// One run on screen: what was asked, what is happening, and how it ended.

import { button, codeBlock, configured, element, notice } from "./dom.js";
import { Draft } from "./draft.js";
import { file } from "./files.js";
import { isSettled, spending, standing } from "./record.js";
import { report } from "./report.js";
import { Trace } from "./trace.js";

const ERASED = "The answer was collected or has expired. The gateway keeps only the run's record.";
const PAUSE_SECONDS = 0.25;

export class Turn {
  #gateway;
  #run;
  #onChange;
  #trace = new Trace();
  #draft = new Draft();
  #outcome = configured(element("div.outcome"), { ariaLive: "polite" });
  #notice = notice();
  #state = configured(element("span"), { role: "status" });
  #spending = element("span");
  #cancel = button("button.quiet", "Cancel run", () => this.#act("cancel"));
  #watching = null;
  #isComplete = false;
  #isActing = false;

  constructor(gateway, record, input, fileNames, onChange) {
    this.#gateway = gateway;
    this.#onChange = onChange;
    this.input = input;
    const id = element("span.id", `${record.version} · ${record.run_id}`);
    const footer = element("footer", this.#state, this.#spending, id, this.#cancel);
    const parts = [this.#trace.node, this.#draft.node, this.#outcome, this.#notice, footer];
    const names = fileNames.map((name) => element("li", name));
    this.node = element(
      "article.turn",
      names.length > 0 && configured(element("ul.attached", ...names), { ariaLabel: "Files sent" }),
      input && element("p.asked", input),
      element("div.card", ...parts),
    );
    configured(this.node, { tabIndex: -1, ariaLabel: `Run of ${record.workflow}` });
    this.#drawRecord(record);
  }

  get isRunning() {
    return !isSettled(this.#run);
  }

  reveal() {
    this.node.focus({ preventScroll: true });
    this.node.scrollIntoView({ block: "start" });
  }

  watch() {
    this.unwatch();
    if (this.#isComplete) return;
    this.#watching = new AbortController();
    this.#follow(this.#watching.signal);
  }

  unwatch() {
    this.#watching?.abort();
    this.#watching = null;
  }

  /** The run goes on whatever becomes of the connection, so a break is only waited out. */
  async #follow(signal) {
    let hadBreak = false;
    while (!signal.aborted) {
      let seconds = PAUSE_SECONDS;
      let isFirst = true;
      try {
        for await (const { event, run } of this.#gateway.follow(this.#run.run_id, signal)) {
          if (signal.aborted) return;
          if (hadBreak) this.#notice.textContent = "";
          hadBreak = false;
          // Each connection tells the text from its start.
          if (isFirst) this.#draft.reset();
          isFirst = false;
          if (event) this.#tell(event);
          else if (isSettled(run)) return this.#settle(run);
        }
      } catch (error) {
        if (signal.aborted) return;
        this.#notice.textContent = error.message;
        if (!error.mayPass) return;
        hadBreak = true;
        seconds = error.retrySeconds;
      }
      await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    }
  }

  #tell(event) {
    if (event.type === "text_delta") return this.#draft.add(event.text);
    if (event.type === "text_reset") return this.#draft.reset();
    const isNews = this.#trace.tell(event);
    if (!isNews || this.#run.state === "running") return;
    // A paused run tells news only when it was answered elsewhere, or is first opened.
    this.#outcome.replaceChildren();
    if (this.#run.state !== "finished") {
      this.#drawRecord({ ...this.#run, state: "running", stop_reason: null });
    }
  }

  #settle(run) {
    this.#trace.settle(run);
    this.#draft.clear();
    this.#drawRecord(run);
    const warning = run.warning && element("p.warning", run.warning);
    this.#outcome.replaceChildren(...[warning, ...this.#present(run)].filter(Boolean));
    if (!this.node.nextSibling) this.node.scrollIntoView({ block: "nearest" });
    this.#onChange();
    this.#isComplete = run.state === "finished";
    if (!this.#isComplete || this.input === null) return;
    // The answer is here, so the gateway can erase it. Should this fail, it expires by itself.
    this.#gateway.act(run.run_id, "collect").catch(() => {});
  }

  #drawRecord(run) {
    const { label, tone } = standing(run);
    this.#run = run;
    configured(this.#state, { className: `state ${tone}`, textContent: label });
    this.#spending.textContent = spending(run);
    this.#cancel.hidden = run.state === "finished";
  }

  #present({ result, leg, error_code: code, warning }) {
    if (result === null) return [element("p.soft", code && element("code", code), ERASED)];
    if (result.pending) return [this.#question(result.pending, leg)];
    const { output, error, draft, artifacts } = result;
    // The warning stands above.
    const message = warning ? error?.message.replace(warning, "").trim() : error?.message;
    return [
      output && answer(output),
      error && element("p.failure", element("code", error.code), message),
      draft && element("details", element("summary", "The rejected answer"), answer(draft)),
      ...artifacts.map((artifact) => (artifact.encoding ? file(artifact) : report(artifact))),
    ];
  }

  /** Neither button takes the focus, so that no key meant for a message can approve. */
  #question({ tool, args }, leg) {
    // The second half of a double click could land on the next question.
    const answering = (action) => (click) => click.detail > 1 || this.#act(action, leg);
    return element(
      "div.approval",
      element("h3", "Allow this call of ", element("code", tool), "?"),
      codeBlock(args),
      element(
        "div.actions",
        button("button.primary", "Approve", answering("approve")),
        button("button", "Deny", answering("deny")),
      ),
    );
  }

  async #act(action, leg) {
    if (this.#isActing) return;
    this.#isActing = true;
    this.#notice.textContent = "";
    this.node.focus({ preventScroll: true });
    try {
      const record = await this.#gateway.act(this.#run.run_id, action, leg);
      if (!this.#isComplete) {
        this.#drawRecord(record);
        this.#outcome.replaceChildren();
        this.#onChange();
      }
    } catch (error) {
      this.#notice.textContent = error.message;
    }
    this.#isActing = false;
    if (this.#watching) this.watch();
  }
}

function answer({ text, json }) {
  return json === undefined ? element("p.answer", text) : codeBlock(json);
}
