// The tab's token: how it is first got, and what happens when the gateway refuses it.

import { byId } from "../dom.js";
import { identify, Refusal } from "../gateway.js";
import { words } from "../words/index.js";
import * as provider from "./provider.js";

const STORED = "twincast-token";

export class Account {
  #caller = null;
  #renewal = null;
  #isLapsed = false;
  token = sessionStorage.getItem(STORED);

  /** Gives the caller's name and their workflows. */
  async signIn() {
    let identity;
    try {
      identity = await this.#resume();
    } catch (error) {
      byId("refusal").textContent = error.message;
    }
    identity ??= await this.#ask();
    this.#caller = identity.caller;
    return identity;
  }

  /** The address goes too, so that the next person at this tab starts afresh. */
  signOut() {
    const hasProvider = provider.wasUsed();
    sessionStorage.clear();
    if (hasProvider) provider.noteSignOut();
    startAfresh();
  }

  /** Throws while there is no token to try. */
  check() {
    if (this.#isLapsed) throw new Refusal(words.signInFirst, { status: 401 });
  }

  /** After `refused` got a 401: a new token from the provider, or else a request for one. */
  async renew(refused, reason) {
    if (refused !== this.token || this.#isLapsed) return;
    this.#renewal ??= this.#replace(reason).finally(() => {
      this.#renewal = null;
    });
    await this.#renewal;
  }

  async #resume() {
    const token = (await provider.returnedToken()) ?? this.token;
    if (token === null) return null;
    try {
      return await this.#adopt(token);
    } catch (error) {
      const identity = error.status === 401 && (await this.#refresh());
      if (identity) return identity;
      throw error;
    }
  }

  async #replace(reason) {
    if (await this.#refresh()) return;
    this.#isLapsed = true;
    byId("refusal").textContent = reason;
    this.#ask().then(({ caller }) => {
      if (caller !== this.#caller) startAfresh();
      else this.#isLapsed = false;
    });
  }

  async #refresh() {
    try {
      const token = await provider.refreshedToken();
      return token && (await this.#adopt(token));
    } catch (error) {
      if (error.status === 401 || !error.mayPass) return null;
      throw error;
    }
  }

  async #adopt(token) {
    if (!/^[!-~]+$/.test(token)) throw new Error(words.notAToken);
    const identity = await identify(token);
    sessionStorage.setItem(STORED, token);
    this.token = token;
    return identity;
  }

  /** Above a conversation the form leaves the focus alone, or typing would go on in its field. */
  async #ask() {
    const isFirst = this.#caller === null;
    const page = await provider.page();
    byId("with-provider").hidden = page === null;
    byId("with-provider").onclick = () => provider.leaveFor(page).catch(showRefusal);
    byId("with-token").classList.toggle("primary", page === null);
    Object.assign(byId("sign-in-page"), { hidden: false, role: isFirst ? "main" : "region" });
    if (isFirst) byId(page === null ? "token" : "with-provider").focus();
    const identity = await new Promise((resolve) => {
      byId("sign-in").onsubmit = (event) => {
        event.preventDefault();
        const typed = byId("token").value.replace(/^\s*(bearer\s+)?|\s+$/gi, "");
        this.#adopt(typed).then(resolve, showRefusal);
        byId("token").select();
      };
    });
    provider.forgetTokens();
    byId("token").value = "";
    byId("sign-in-page").hidden = true;
    if (!isFirst) byId("title").focus();
    return identity;
  }
}

function startAfresh() {
  history.replaceState(null, "", location.pathname);
  location.reload();
}

function showRefusal(error) {
  byId("refusal").textContent = error.message;
}
