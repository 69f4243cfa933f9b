/** The estimate of tokens. It errs on the high side, and needs no model's vocabulary. */

import { type Attachment, formOf } from "../protocol/providers/attachments.ts";
import { attachmentsOf, type Message } from "../protocol/providers/messages.ts";

const BYTES_PER_TOKEN = 3;
const TOKENS_PER_MESSAGE = 4;
// Providers scale an image down to about this. A PDF counts as one page, as its length is unknown.
const TOKENS_PER_IMAGE = 1600;

export function textTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

export function messageTokens(messages: Message[]): number {
  let total = 0;
  for (const message of messages) {
    total += TOKENS_PER_MESSAGE + textTokens(message.text);
    for (const attachment of attachmentsOf(message)) total += attachmentTokens(attachment);
    if (message.role === "assistant") {
      for (const call of message.calls) total += textTokens(call.name + call.arguments);
    }
  }
  return total;
}

export function requestTokens(system: string, messages: Message[], tools: string[]): number {
  const declared = tools.reduce((total, tool) => total + textTokens(tool), 0);
  return textTokens(system) + messageTokens(messages) + declared;
}

function attachmentTokens({ label, file }: Attachment): number {
  const tokens = textTokens(label);
  if (formOf(file) === "text") return tokens + Math.ceil(file.size / BYTES_PER_TOKEN);
  return formOf(file) === "unshown" ? tokens : tokens + TOKENS_PER_IMAGE;
}
