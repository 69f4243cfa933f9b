// Every request to the gateway. The token travels in a header, and nowhere else.

import { words } from "./words/index.js";

const RETRY_SECONDS = 2;
const PATIENCE_MILLISECONDS = 30_000;

export class Refusal extends Error {
  /** `status` is 0 where there was no answer. `faults` are those of an input. */
  constructor(message, { status = 0, code = null, faults = null, retrySeconds } = {}) {
    super(message);
    this.status = status;
    this.code = code;
    this.faults = faults;
    this.retrySeconds = retrySeconds || RETRY_SECONDS;
  }

  get mayPass() {
    return [0, 401, 429].includes(this.status) || this.status >= 500;
  }
}

export async function identify(token) {
  return (await send("workflows", { token })).json();
}

export async function signInStep(body) {
  return (await send("sign-in", { body })).json();
}

export class Gateway {
  #account;

  constructor(account) {
    this.#account = account;
  }

  async workflows() {
    return (await this.#ask("workflows")).workflows;
  }

  /** `kind` is "conversations" or "runs". */
  list(kind, before) {
    return this.#ask(before ? `${kind}?before=${before}` : kind);
  }

  conversation(address, count) {
    return this.#ask(`conversation?${new URLSearchParams({ ...address, count })}`);
  }

  deleteConversation(address) {
    return this.#ask("conversation/delete", address);
  }

  start(message) {
    const { files, workflow } = message;
    const query = files.length > 0 ? `?files_for=${encodeURIComponent(workflow)}` : "";
    return this.#ask(`runs${query}`, message);
  }

  act(runId, action, leg) {
    return this.#ask(`runs/${runId}`, { action, leg });
  }

  /** Gives `{asked}`, `{event}` for each event from the run's start, and then `{run}`. */
  async *follow(runId, signal) {
    const response = await this.#send(`runs/${runId}`, { signal });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (;;) {
      const { done, value } = await reader.read().catch(unreachable);
      if (done) return;
      const lines = value.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop();
      yield* lines.map((line) => JSON.parse(line));
    }
  }

  async #ask(path, body) {
    // An upload takes as long as it takes.
    const signal = body?.files?.length ? undefined : AbortSignal.timeout(PATIENCE_MILLISECONDS);
    return (await this.#send(path, { body, signal })).json().catch(unreachable);
  }

  async #send(path, options) {
    for (;;) {
      this.#account.check();
      const { token } = this.#account;
      try {
        return await send(path, { ...options, token });
      } catch (error) {
        if (error.status !== 401) throw error;
        await this.#account.renew(token, error.message);
      }
    }
  }
}

async function send(path, { token, body, signal }) {
  const response = await fetch(`api/${path}`, {
    method: body ? "POST" : "GET",
    headers: {
      "content-type": "application/json",
      ...(token && { authorization: `Bearer ${token}` }),
    },
    body: JSON.stringify(body),
    signal,
  }).catch(unreachable);
  if (response.ok) return response;
  const { status, headers } = response;
  // A proxy's refusal is not JSON.
  const { error, faults } = (await response.json().catch(() => null)) ?? {};
  const code = headers.get("twincast-refusal");
  const sentences = [words.refusals[code], error?.message].filter(Boolean);
  const retrySeconds = Number(headers.get("retry-after"));
  const message = sentences.join("\n") || (faults ? words.inputFaults : words.answered(status));
  throw new Refusal(message, { status, code, faults, retrySeconds });
}

function unreachable() {
  throw new Refusal(words.unreachable);
}
