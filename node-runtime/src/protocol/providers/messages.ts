/** A dialogue as the engine keeps it, before a provider puts it in its own format. */

import type { Fillers } from "../../spec/index.ts";
import type { Json } from "../../values/json.ts";
import { trim } from "../../values/text.ts";
import type { ToolCall } from "../effects.ts";
import type { Attachment } from "./attachments.ts";

export type UserMessage = { role: "user"; text: string; attachments?: Attachment[] };

/**
 * What the model said. `opaque` is what the provider wants back unchanged, or null.
 *
 * `author` is the `source` of the model that said it. A stored turn has none. `written` is the
 * text with its thoughts, if it had any.
 */
export type AssistantMessage = {
  role: "assistant";
  text: string;
  calls: ToolCall[];
  opaque: Json;
  author?: string;
  written?: string;
};

export type ToolMessage = {
  role: "tool";
  id: string;
  text: string;
  failed: boolean;
  attachments?: Attachment[];
};

export type Message = UserMessage | AssistantMessage | ToolMessage;

export function fromUser(text: string): UserMessage {
  return { role: "user", text };
}

export function fromTurn(question: string, answer: string): Message[] {
  return [fromUser(question), { role: "assistant", text: answer, calls: [], opaque: null }];
}

export function attachmentsOf(message: Message): Attachment[] {
  return message.role === "assistant" ? [] : (message.attachments ?? []);
}

/**
 * The dialogue for one model, without what only the other models understand.
 *
 * Their reasoning is signed or encrypted for themselves. Their calls get new ids of nine letters
 * and digits, because providers differ in the ids that they accept.
 */
export function readableBy(reader: string, messages: Message[]): Message[] {
  const readable: Message[] = [];
  const newIds = new Map<string, string>();
  let renamed = 0;
  for (const message of messages) {
    if (message.role === "tool") {
      readable.push({ ...message, id: newIds.get(message.id) ?? message.id });
      continue;
    }
    newIds.clear();
    if (message.role === "user" || (message.author ?? reader) === reader) {
      readable.push(message);
      continue;
    }
    const calls: ToolCall[] = [];
    for (const call of message.calls) {
      renamed += 1;
      const newId = `call${String(renamed).padStart(5, "0")}`;
      newIds.set(call.id, newId);
      calls.push({ id: newId, name: call.name, arguments: call.arguments });
    }
    readable.push({ ...message, calls, opaque: null });
  }
  return readable;
}

export function filled(fillers: Fillers, reader: string, message: Message): Message {
  if (message.role !== "assistant" || message.calls.length === 0) {
    if (!fillers.text || trim(message.text) || attachmentsOf(message).length > 0) return message;
    return { ...message, text: fillers.text };
  }
  if (message.author === reader) return message;
  const calls = message.calls.map((call) => ({ ...call, opaque: fillers.call }));
  return { ...message, calls, opaque: fillers.reply };
}
