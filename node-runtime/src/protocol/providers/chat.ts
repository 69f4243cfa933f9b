/** The `openai-compatible` provider: chat completions. */

import { countAt, listAt, textAt, valueAt } from "../../values/fields.ts";
import { isObject, type Json, type JsonObject, member } from "../../values/json.ts";
import { parsing } from "../../values/large-json.ts";
import { asText } from "../../values/template.ts";
import type { Work } from "../../values/work.ts";
import { type Fault, fault, type ModelReply, type ToolCall } from "../effects.ts";
import type { File } from "../files.ts";
import { type Attachment, asDataUrl, formOf, partsOf } from "./attachments.ts";
import { reportedError } from "./errors.ts";
import { attachmentsOf, type Message } from "./messages.ts";

// Gemini, DeepSeek and OpenRouter refuse the next turn unless these come back.
const OPAQUE_FIELDS = ["extra_content", "reasoning", "reasoning_content", "reasoning_details"];

const FINISHES: Record<string, ModelReply["finish"]> = {
  tool_calls: "tool_calls",
  length: "length",
  content_filter: "refusal",
};

/** A tool's message holds only text, so its files follow the last of one reply's results. */
export function encode(system: string, messages: Message[]): JsonObject {
  const encoded: Json[] = system ? [{ role: "system", content: system }] : [];
  let waiting: Attachment[] = [];
  for (const [index, message] of messages.entries()) {
    encoded.push(encodeMessage(message));
    if (message.role === "tool") waiting = waiting.concat(attachmentsOf(message));
    if (waiting.length > 0 && messages[index + 1]?.role !== "tool") {
      encoded.push({ role: "user", content: encodeContent("", waiting) });
      waiting = [];
    }
  }
  return { messages: encoded };
}

export function decode(body: Json): ModelReply | Fault {
  if (!isObject(valueAt(body, "choices", 0, "message"))) {
    return reportedError(body) ?? fault("malformed_reply");
  }
  const assembly = new Assembly();
  assembly.addChunk(body, "message");
  return assembly.reply();
}

export function* decodeStream(events: string[]): Work<ModelReply | Fault> {
  const assembly = new Assembly();
  for (const event of events) {
    if (event === "[DONE]") return assembly.reply();
    const chunk = yield* parsing(event);
    const error = reportedError(chunk);
    if (error) return error;
    assembly.addChunk(chunk, "delta");
  }
  return assembly.finishReason ? assembly.reply() : fault("broken_stream");
}

export function followText(): (chunk: Json) => string {
  return (chunk) => textOf(valueAt(chunk, "choices", 0, "delta"));
}

function encodeMessage(message: Message): Json {
  if (message.role === "user") {
    return { role: "user", content: encodeContent(message.text, attachmentsOf(message)) };
  }
  if (message.role === "tool") {
    return { role: "tool", tool_call_id: message.id, content: message.text };
  }
  const opaque = isObject(message.opaque) ? message.opaque : {};
  const encoded: JsonObject = { ...opaque, role: "assistant", content: message.text };
  if (message.calls.length > 0) {
    encoded.content = message.text || null;
    encoded.tool_calls = message.calls.map(encodeCall);
  }
  return encoded;
}

function encodeContent(text: string, attachments: Attachment[]): Json {
  return attachments.length > 0 ? partsOf(text, attachments, "text", encodeFile) : text;
}

function encodeFile(file: File): Json {
  if (formOf(file) === "image") return { type: "image_url", image_url: { url: asDataUrl(file) } };
  return { type: "file", file: { filename: file.name, file_data: asDataUrl(file) } };
}

function encodeCall(call: ToolCall): Json {
  const called = { name: call.name, arguments: call.arguments };
  return { ...call.opaque, id: call.id, type: "function", function: called };
}

function textOf(message: Json): string {
  const content = valueAt(message, "content");
  if (typeof content === "string") return content;
  const texts = listAt(content).map((part) => textAt(part, "text"));
  return texts.join("");
}

/** Gathers a reply from its chunks. A reply that is not streamed is a single chunk. */
class Assembly {
  finishReason = "";
  #refused = false;
  readonly #texts: string[] = [];
  readonly #calls: ToolCall[] = [];
  readonly #callsByIndex = new Map<number, ToolCall>();
  readonly #opaque: JsonObject = {};
  #usage: Json = null;

  addChunk(chunk: Json, field: "message" | "delta"): void {
    const choice = valueAt(chunk, "choices", 0);
    const message = valueAt(choice, field);
    this.finishReason = textAt(choice, "finish_reason") || this.finishReason;
    this.#refused ||= textAt(message, "refusal") !== "";
    this.#usage = valueAt(chunk, "usage") ?? this.#usage;
    this.#texts.push(textOf(message));
    for (const fragment of listAt(message, "tool_calls")) {
      const call = field === "delta" ? this.#continuedCall(fragment) : null;
      this.#addFragment(call ?? this.#openCall(fragment), fragment);
    }
    for (const name of OPAQUE_FIELDS) this.#addOpaque(name, valueAt(message, name));
  }

  reply(): ModelReply {
    const reply: ModelReply = {
      text: this.#texts.join(""),
      calls: this.#calls,
      finish: this.#refused ? "refusal" : (member(FINISHES, this.finishReason) ?? "stop"),
      input_tokens: countAt(this.#usage, "prompt_tokens") ?? 0,
      output_tokens: countAt(this.#usage, "completion_tokens") ?? 0,
    };
    if (Object.keys(this.#opaque).length > 0) reply.opaque = this.#opaque;
    return reply;
  }

  /** The call that a fragment adds to: that of its index, else the last. Null for a new id. */
  #continuedCall(fragment: Json): ToolCall | null {
    const index = countAt(fragment, "index");
    const givenId = textAt(fragment, "id");
    let call = index === null ? undefined : this.#callsByIndex.get(index);
    const repeatsId = index === null && givenId !== "";
    if (!call && (repeatsId || !textAt(fragment, "function", "name"))) call = this.#calls.at(-1);
    return call && ["", call.id].includes(givenId) ? call : null;
  }

  #openCall(fragment: Json): ToolCall {
    const call: ToolCall = { id: textAt(fragment, "id"), name: "", arguments: "" };
    this.#calls.push(call);
    const index = countAt(fragment, "index");
    if (index !== null) this.#callsByIndex.set(index, call);
    return call;
  }

  #addFragment(call: ToolCall, fragment: Json): void {
    const name = textAt(fragment, "function", "name");
    if (name !== call.name) call.name += name;
    const written = valueAt(fragment, "function", "arguments");
    if (written !== null) call.arguments += asText(written);
    const extraContent = valueAt(fragment, "extra_content");
    if (extraContent !== null) call.opaque = { extra_content: extraContent };
  }

  #addOpaque(name: string, value: Json): void {
    const earlier = this.#opaque[name];
    if (typeof earlier === "string" && typeof value === "string") {
      this.#opaque[name] = earlier + value;
    } else if (Array.isArray(earlier) && Array.isArray(value)) {
      for (const item of value) earlier.push(item);
    } else if (value !== null) {
      this.#opaque[name] = value;
    }
  }
}
