/**
 * The context stage: keeps the next request within the window.
 *
 * The prompt, the question and the latest exchange always stay. The rest goes oldest first, and in
 * whole exchanges, so that a call is never parted from its results.
 */

import { Stop } from "../../core/endings.ts";
import type { Frame } from "../../core/frame.ts";
import { askModel } from "../../core/model.ts";
import { messageTokens, requestTokens, textTokens } from "../../core/tokens.ts";
import { fromTurn, fromUser, type Message } from "../../protocol/providers/messages.ts";
import type { Summarizer } from "../../spec/index.ts";
import { canonical, type Json, type JsonObject } from "../../values/json.ts";
import { length } from "../../values/text.ts";
import type { Dialogue } from "./dialogue.ts";

export async function fitContext(
  frame: Frame,
  dialogue: Dialogue,
  tools: string[],
): Promise<Stop | null> {
  const window = dialogue.agent.context;
  if (window === null) return null;
  frame.enter("context");
  const excess = () => requestTokens(dialogue.system, dialogue.transcript(), tools) - window.tokens;
  if (excess() <= 0) return null;
  const [summarizer, summary] = [window.summarizer, dialogue.summary];
  const dropped = dropOldest(dialogue, excess() + (summarizer ? summarizer.tokens : 0));
  if (summarizer && dropped.length > 0) {
    const stop = await summarize(frame, dialogue, summarizer, dropped, window.tokens);
    if (stop) return stop;
  }
  cutResults(frame, dialogue, excess());
  if (excess() > 0) dialogue.summary = [];
  // The results that were cut come after all thinking, and so do not concern it.
  const isChanged = dropped.length > 0 || summary.length > dialogue.summary.length;
  if (isChanged && frame.run.snapshot.revision >= 2) dialogue.dropThinking();
  return excess() > 0 ? frame.stop("budget_exceeded", "context_window") : null;
}

function dropOldest(dialogue: Dialogue, tokens: number): Message[] {
  const turns = split(dialogue.earlier, "user");
  const exchanges = split(dialogue.messages, "assistant");
  const dropped: Message[] = [];
  let remaining = tokens;
  for (const group of [...turns, ...exchanges.slice(0, -1)]) {
    if (remaining <= 0) break;
    remaining -= messageTokens(group);
    for (const message of group) dropped.push(message);
  }
  dialogue.messages = dialogue.messages.slice(
    Math.max(dropped.length - dialogue.earlier.length, 0),
  );
  dialogue.earlier = dialogue.earlier.slice(dropped.length);
  return dropped;
}

function split(messages: Message[], openingRole: string): Message[][] {
  const groups: Message[][] = [];
  for (const message of messages) {
    if (message.role === openingRole) groups.push([]);
    groups.at(-1)?.push(message);
  }
  return groups;
}

async function summarize(
  frame: Frame,
  dialogue: Dialogue,
  summarizer: Summarizer,
  dropped: Message[],
  window: number,
): Promise<Stop | null> {
  const material = canonical([...dialogue.summary, ...dropped].map(asMaterial));
  const room = window - requestTokens(summarizer.system, [fromUser("")], []);
  const question = fromUser(cutTo(frame, material, room));
  const use = dialogue.use("summary", summarizer.model);
  const reply = await askModel(frame, use, summarizer.system, [question], []);
  if (reply instanceof Stop) return reply;
  const roomForNotes = summarizer.tokens - messageTokens(asExchange(frame, ""));
  dialogue.summary = asExchange(frame, cutTo(frame, reply.text, roomForNotes));
  return null;
}

/** The summary and an acknowledgement: some chat templates refuse two user messages in a row. */
function asExchange(frame: Frame, notes: string): Message[] {
  const summary = frame.wording.say("context.summary", { text: notes });
  return fromTurn(summary, frame.wording.say("context.noted"));
}

function asMaterial(message: Message): Json {
  const material: JsonObject = { role: message.role, text: message.text };
  if (message.role === "assistant" && message.calls.length > 0) {
    material.calls = message.calls.map((call) => [call.name, call.arguments]);
  }
  return material;
}

/** Cuts tool results to equal shares of the room. What a short one leaves goes to the others. */
function cutResults(frame: Frame, dialogue: Dialogue, excess: number): void {
  if (excess <= 0) return;
  const results = dialogue.messages.filter((message) => message.role === "tool");
  results.sort((left, right) => textTokens(left.text) - textTokens(right.text));
  let room = results.reduce((total, result) => total + textTokens(result.text), 0) - excess;
  for (const [index, result] of results.entries()) {
    result.text = cutTo(frame, result.text, Math.floor(room / (results.length - index)));
    room -= textTokens(result.text);
  }
}

function cutTo(frame: Frame, text: string, tokens: number): string {
  let characters = length(text);
  let shown = text;
  while (characters > 0 && textTokens(shown) > tokens) {
    characters = Math.floor((characters * 9) / 10);
    shown = frame.wording.shortened(text, characters);
  }
  return shown;
}
