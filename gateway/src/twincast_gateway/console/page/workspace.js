// The signed-in page: it shows the conversation that its address names, and the ways to another.

import { currentAddress, hashOf, randomId } from "./address.js";
import { Unsent } from "./compose/unsent.js";
import { Conversation } from "./conversation.js";
import { button, byId, element } from "./dom.js";
import { Lists } from "./lists.js";
import { words } from "./words/index.js";

export class Workspace {
  #gateway;
  #caller;
  #workflows;
  #lists;
  #latest = new Map();
  #shown = null;

  constructor(gateway, caller, workflows) {
    this.#gateway = gateway;
    this.#caller = caller;
    this.#lists = new Lists(gateway, () => showMenu(false));
    this.#offer(workflows);
    byId("afresh").onclick = () => this.#begin(this.#shown.name);
    byId("skip").onclick = () => this.#shown?.focus();
    byId("menu").onclick = () => showMenu(byId("menu").ariaExpanded !== "true");
    byId("delete").onclick = askToDelete;
    byId("keep").onclick = () => byId("deletion").close();
    byId("confirm-deletion").onclick = () => this.#delete();
    addEventListener("keydown", (event) => {
      if (event.key === "Escape") showMenu(false);
    });
    addEventListener("hashchange", () => this.#showAddressed());
    this.#showAddressed();
  }

  #offer(workflows) {
    this.#workflows = new Map(workflows.map((workflow) => [workflow.name, workflow]));
    const entries = workflows.map(({ name }) =>
      element(
        "li",
        button("button.entry", name, () => this.#openWorkflow(name)),
      ),
    );
    byId("workflows").replaceChildren(...entries);
  }

  #openWorkflow(name) {
    if (this.#latest.has(name)) this.#go(this.#latest.get(name), "pushState");
    else this.#begin(name);
  }

  #begin(workflow, how = "pushState") {
    const address = { workflow, session: randomId() };
    new Unsent(this.#caller, address).save({ isNew: true });
    this.#go(address, how);
  }

  #go(address, how) {
    if (hashOf(address) !== location.hash) history[how](null, "", hashOf(address));
    this.#showAddressed();
  }

  #showAddressed() {
    const address = currentAddress();
    const [first] = this.#workflows.keys();
    if (address === null && first) return this.#begin(first, "replaceState");
    this.#shown?.close();
    byId("deletion").close();
    showMenu(false);
    this.#shown = new Conversation(this.#gateway, address, {
      workflowNamed: (name) => this.#workflows.get(name),
      unsentAt: (place) => new Unsent(this.#caller, place),
      onChange: () => this.#changed(),
      onOutdated: () => this.#upgrade(),
    });
    byId("room").append(this.#shown.node);
    this.#drawHeader();
    this.#shown.focus();
  }

  #changed() {
    this.#drawHeader();
    this.#lists.refresh();
  }

  #drawHeader() {
    const { name, place, canBeDeleted } = this.#shown;
    if (place) this.#latest.set(name, place);
    document.title = name ? `${name} · twincast` : "twincast";
    byId("title").textContent = name ?? words.conversation;
    byId("version").textContent = this.#workflows.get(name)?.version ?? "";
    byId("afresh").hidden = !this.#workflows.has(name);
    byId("delete").hidden = !canBeDeleted;
    for (const entry of byId("workflows").querySelectorAll("button")) {
      entry.ariaCurrent = entry.textContent === name ? "true" : null;
    }
    this.#lists.mark([location.hash, place && hashOf(place)]);
  }

  async #upgrade() {
    this.#offer(await this.#gateway.workflows());
    this.#showAddressed();
  }

  async #delete() {
    const { address, name, place } = this.#shown;
    try {
      await this.#gateway.deleteConversation(address);
    } catch (error) {
      byId("deletion-refusal").textContent = error.message;
      return;
    }
    if (place) new Unsent(this.#caller, place).forget();
    if (this.#workflows.has(name)) this.#begin(name, "replaceState");
    else this.#showAddressed();
    this.#lists.refresh();
  }
}

function askToDelete() {
  byId("deletion-refusal").textContent = "";
  byId("deletion").showModal();
}

/** Only a narrow screen has the button. There the sidebar takes the conversation's place. */
function showMenu(isOpen) {
  if (byId("menu").ariaExpanded === String(isOpen)) return;
  byId("menu").ariaExpanded = String(isOpen);
  (isOpen ? byId("sidebar").querySelector("button") : byId("menu")).focus();
}
