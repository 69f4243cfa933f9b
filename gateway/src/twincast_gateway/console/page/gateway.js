// Every request to the gateway. The token travels in a header, and nowhere else.

const UNREACHABLE = "The gateway cannot be reached. Check your connection.";
const RETRY_SECONDS = 2;

export class Refusal extends Error {
  /** `status` is 0 where there was no answer. */
  constructor(message, status = 0, retrySeconds = RETRY_SECONDS) {
    super(message);
    this.status = status;
    this.retrySeconds = retrySeconds;
  }

  get mayPass() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

export async function identify(token) {
  return (await send(token, "workflows")).json();
}

export class Gateway {
  #token;
  #renew;
  #renewal = null;

  /** `renew(reason)` gives another token of the same caller, when this one is refused. */
  constructor(token, renew) {
    this.#token = token;
    this.#renew = renew;
  }

  async runs(before) {
    return (await this.#send(before ? `runs?before=${before}` : "runs")).json();
  }

  async start(workflow, input, session, files) {
    const path = files.length > 0 ? `runs?files_for=${encodeURIComponent(workflow)}` : "runs";
    return (await this.#send(path, { body: { workflow, input, session, files } })).json();
  }

  async act(runId, action, leg) {
    return (await this.#send(`runs/${runId}`, { body: { action, leg } })).json();
  }

  /** Gives `{event}` for each event from the run's start, and then `{run}`. */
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

  async #send(path, options) {
    for (;;) {
      await this.#renewal;
      const token = this.#token;
      try {
        return await send(token, path, options);
      } catch (error) {
        if (error.status !== 401) throw error;
        if (token === this.#token) this.#renewal ??= this.#replaceToken(error.message);
      }
    }
  }

  async #replaceToken(reason) {
    this.#token = await this.#renew(reason);
    this.#renewal = null;
  }
}

async function send(token, path, { body, signal } = {}) {
  const response = await fetch(`api/${path}`, {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: JSON.stringify(body),
    signal,
  }).catch(unreachable);
  if (response.ok) return response;
  // A proxy's refusal is not JSON.
  const refusal = await response.json().catch(() => null);
  const message = refusal?.error?.message ?? `The gateway answered with ${response.status}.`;
  const seconds = Number(response.headers.get("retry-after")) || RETRY_SECONDS;
  throw new Refusal(message, response.status, seconds);
}

function unreachable() {
  throw new Refusal(UNREACHABLE);
}
