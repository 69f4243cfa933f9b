// Where an input is typed and sent. However often one message is sent, it starts one run.

import { randomId } from "../address.js";
import { button, configured, element, notice } from "../dom.js";
import { words } from "../words/index.js";
import { Attachments } from "./attachments.js";
import { JsonEntry } from "./json-entry.js";
import { MessageEntry } from "./message-entry.js";

// A form keeps its values after a run, so a second press this soon is taken for the same one.
const BOUNCE_MILLISECONDS = 1500;

export class Composer {
  #send;
  #unsent;
  #notice = notice();
  #news = configured(element("p.news"), { role: "status" });
  #submit;
  #entry;
  #attachments = null;
  #isHeld = false;
  #isSending = false;
  /** The last message sent, as `{key, input, fileNames}`, until it is known to have arrived. */
  #doubtful;
  /** The last input of a form that arrived. Its key is used again `until` then, or else for good. */
  #arrived;

  /** `send({key, input, files})` starts a run, or throws. */
  constructor(workflow, unsent, send) {
    this.#send = send;
    this.#unsent = unsent;
    this.#doubtful = unsent.load().doubtful ?? null;
    this.#arrived = unsent.load().arrived ?? null;
    this.#submit = element("button.primary", workflow.schema ? words.run : words.send);
    // The second half of a double click may come after the run has ended.
    this.#submit.onclick = (click) => click.detail < 2;
    if (workflow.files) this.#attachments = new Attachments(workflow.files, unsent, this.#notice);
    const buttons = [this.#attachments?.button, this.#submit];
    const Entry = workflow.schema ? JsonEntry : MessageEntry;
    this.#entry = new Entry(workflow, unsent, buttons, this.#notice);
    this.node = element("form.composer", this.#attachments?.node, this.#entry.node, this.#news);
    this.node.noValidate = true;
    this.#attachments?.receiveFrom(this.node);
    this.node.onkeydown = sendOnEnter;
    this.node.onsubmit = (event) => {
      event.preventDefault();
      if (!this.#isHeld && !this.#isSending) this.#deliver();
    };
  }

  focus() {
    const controls = [...this.node.querySelectorAll("textarea, select, input")];
    controls.find((control) => control.checkVisibility())?.focus({ preventScroll: true });
  }

  /** The next message can be typed meanwhile. */
  hold(isHeld) {
    this.#isHeld = isHeld;
    this.#submit.ariaDisabled = String(isHeld);
  }

  /** The gateway has the message with this key, whether or not its reply came through. */
  noteArrival(key) {
    if (key !== this.#doubtful?.key) return;
    const sent = this.#doubtful;
    const isSurprise = !this.#isSending;
    this.#doubt(null);
    this.#isSending = false;
    this.#notice.textContent = "";
    if (this.#entry.keepsInput) return this.#noteRunOfForm(sent, isSurprise);
    this.#entry.clear(sent.input);
    const files = this.#attachments?.files.filter((file) => sent.fileNames.includes(nameOf(file)));
    this.#attachments?.remove(files);
  }

  /** Someone who was told that it is safe to run the form again must find that it is. */
  #noteRunOfForm(sent, isSurprise) {
    const staysSafe = isSurprise || (this.#arrived?.key === sent.key && !this.#arrived.until);
    this.#arrived = { ...sent, until: staysSafe ? null : Date.now() + BOUNCE_MILLISECONDS };
    this.#unsent.save({ arrived: this.#arrived });
    if (!staysSafe) return;
    const again = button("button", words.runAgain, () => {
      this.#arrived = null;
      this.node.requestSubmit();
    });
    this.#news.replaceChildren(words.didArrive, again);
  }

  /** What the gateway refuses stays where it was typed. */
  async #deliver() {
    this.#notice.textContent = "";
    this.#news.replaceChildren();
    const input = this.#entry.read();
    const files = this.#attachments?.files ?? [];
    if (input === null) return;
    if (input.trim() === "" && files.length === 0) return this.#entry.askForInput?.();
    const fileNames = files.map(nameOf);
    const key = this.#keyFor(input, fileNames);
    this.#doubt({ key, input, fileNames });
    this.#isSending = true;
    try {
      await this.#send({ key, input, files });
      this.noteArrival(key);
    } catch (error) {
      if (this.#doubtful?.key !== key) return;
      this.#isSending = false;
      this.#report(error);
    }
  }

  #keyFor(input, fileNames) {
    const recent = Date.now() < (this.#arrived?.until ?? Infinity) ? this.#arrived : null;
    const isSame = (sent) => sent?.input === input && `${sent.fileNames}` === `${fileNames}`;
    return [this.#doubtful, recent].find(isSame)?.key ?? randomId();
  }

  #doubt(message) {
    this.#doubtful = message;
    this.#unsent.save({ doubtful: message, isNew: false });
  }

  #report({ faults, message, status }) {
    if (faults) return this.#entry.showFaults(faults);
    const mayHaveArrived = status === 0 || status === 502 || status === 504;
    this.#notice.textContent = mayHaveArrived ? `${message} ${words.sendAgainSafely}` : message;
  }
}

function nameOf({ name, size }) {
  return `${name} ${size}`;
}

function sendOnEnter(event) {
  // While Hangul is composed, Enter only ends the syllable. Safari tells that by the code alone.
  if (event.key !== "Enter" || event.isComposing || event.keyCode === 229) return;
  const isPlain = event.target.matches("textarea:not(.editor)") && !event.shiftKey;
  if (!isPlain && !event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  if (!event.repeat) event.currentTarget.requestSubmit();
}
