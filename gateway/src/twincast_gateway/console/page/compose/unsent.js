// What has been typed or attached in one conversation, and has not yet become a run.
//
// The text outlasts a reload, in this tab. Files last only until then.

import { hashOf } from "../address.js";

const attached = new Map();

export class Unsent {
  #name;

  constructor(caller, place) {
    this.#name = `twincast-unsent ${JSON.stringify(caller)} ${hashOf(place)}`;
  }

  get exists() {
    return sessionStorage.getItem(this.#name) !== null;
  }

  get files() {
    return attached.get(this.#name) ?? [];
  }

  set files(files) {
    attached.set(this.#name, files);
  }

  load() {
    return JSON.parse(sessionStorage.getItem(this.#name)) ?? {};
  }

  save(changes) {
    try {
      sessionStorage.setItem(this.#name, JSON.stringify({ ...this.load(), ...changes }));
    } catch {
      // It is too long for the tab's storage. An older text must not come back in its place.
      sessionStorage.removeItem(this.#name);
    }
  }

  forget() {
    sessionStorage.removeItem(this.#name);
    attached.delete(this.#name);
  }
}
