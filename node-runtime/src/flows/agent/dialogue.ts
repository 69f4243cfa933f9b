/** What an agent has said and heard so far, and how often its answer was sent back. */

import { fromUser, type Message } from "../../protocol/providers/messages.ts";
import type { Agent, Model, ModelRole, ModelUse } from "../../spec/index.ts";
import type { Json } from "../../values/json.ts";

/**
 * The messages of one agent's run.
 *
 * `earlier` holds the turns before the question, and `messages` what came after it. `summary`
 * stands for whatever was dropped from either. `input` is the value that the question was written
 * from.
 */
export class Dialogue {
  readonly agent: Agent;
  system: string;
  summary: Message[] = [];
  earlier: Message[];
  question: string;
  readonly input: Json;
  messages: Message[] = [];
  iterations = 0;
  repairs = 0;
  attempts = 0;

  constructor(agent: Agent, system: string, earlier: Message[], question: string, input: Json) {
    this.agent = agent;
    this.system = system;
    this.earlier = earlier;
    this.question = question;
    this.input = input;
  }

  transcript(): Message[] {
    return [...this.summary, ...this.earlier, fromUser(this.question), ...this.messages];
  }

  /** One of the agent's models, at the price that the agent pays for the role. */
  use(role: ModelRole, model: Model): ModelUse {
    return { role, model, price: this.agent.prices[role === "judge" ? "judge" : "model"] };
  }
}
