// The signed-in page: which conversation is on screen, and the ways to another.

import { Conversation } from "./conversation.js";
import { button, byId, element } from "./dom.js";
import { RunList } from "./run-list.js";

const NO_WORKFLOWS = "This token grants no workflow that is deployed. Ask the gateway's operator.";

export class Workspace {
  #gateway;
  #workflows;
  #runList;
  #entries = new Map();
  #latest = new Map();
  #conversations = [];
  #shown = null;

  constructor(gateway, workflows) {
    this.#gateway = gateway;
    this.#workflows = workflows;
    this.#runList = new RunList(gateway, {
      onOpen: (record) => this.#openRun(record),
      inputOf: (runId) => this.#holderOf(runId)?.turnOf(runId).input,
    });
    for (const workflow of workflows) {
      const entry = button("button.entry", workflow.name, () => this.#openWorkflow(workflow));
      this.#entries.set(workflow.name, entry);
      byId("workflows").append(element("li", entry));
    }
    byId("afresh").onclick = () => this.#begin(this.#shown.workflow);
    byId("menu").onclick = () => showMenu(byId("menu").ariaExpanded !== "true");
    addEventListener("keydown", (event) => {
      if (event.key === "Escape" && byId("menu").ariaExpanded === "true") showMenu(false);
    });
    if (workflows.length > 0) this.#begin(workflows[0]);
    else byId("room").append(element("p.welcome.soft", NO_WORKFLOWS));
  }

  #openWorkflow(workflow) {
    const latest = this.#latest.get(workflow);
    if (latest) this.#show(latest);
    else this.#begin(workflow);
  }

  #begin(workflow) {
    const conversation = this.#add(workflow);
    conversation.invite();
    this.#latest.set(workflow, conversation);
    this.#show(conversation);
  }

  /** A run from elsewhere stands alone, because a record does not name its conversation. */
  #openRun(record) {
    let conversation = this.#holderOf(record.run_id);
    if (!conversation) {
      const current = this.#workflows.find(({ name }) => name === record.workflow);
      conversation = this.#add(current ?? { name: record.workflow, version: record.version });
      conversation.addTurn(record, null);
    }
    this.#show(conversation, record.run_id);
  }

  #add(workflow) {
    const conversation = new Conversation(this.#gateway, workflow, () => this.#runList.refresh());
    this.#conversations.push(conversation);
    // It stays in the page while hidden, since a report would be loaded again if it moved.
    byId("room").append(conversation.node);
    return conversation;
  }

  #holderOf(runId) {
    return this.#conversations.find((conversation) => conversation.turnOf(runId));
  }

  #show(conversation, runId = null) {
    const { name, version } = conversation.workflow;
    this.#shown?.hide();
    this.#shown = conversation;
    document.title = `${name} · twincast`;
    byId("title").textContent = name;
    byId("version").textContent = version;
    byId("afresh").hidden = !this.#entries.has(name);
    for (const [each, entry] of this.#entries) entry.ariaCurrent = each === name ? "true" : null;
    this.#runList.mark(runId);
    showMenu(false);
    conversation.show(runId);
  }
}

/** Only a narrow screen has the button. There the sidebar takes the conversation's place. */
function showMenu(isOpen) {
  byId("menu").ariaExpanded = String(isOpen);
  (isOpen ? byId("sidebar").querySelector("button") : byId("menu")).focus();
}
