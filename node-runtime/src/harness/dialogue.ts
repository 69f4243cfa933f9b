/** What an agent has said and heard so far, and how often its answer was sent back. */

import { fromUser, type Message } from "../providers/messages.ts";
import type { Agent } from "../spec/index.ts";

export class Dialogue {
  readonly agent: Agent;
  readonly system: string;
  readonly question: string;
  messages: Message[];
  repairs = 0;
  attempts = 0;

  constructor(agent: Agent, system: string, question: string) {
    this.agent = agent;
    this.system = system;
    this.question = question;
    this.messages = [fromUser(question)];
  }
}
