/** The `mcp` kind of tool. */

import { type Fault, fault, type McpEffect, type McpReply } from "../../protocol/effects.ts";
import type { McpCall } from "../../spec/index.ts";
import { jsonIn, listAt, membersAt, textAt } from "../../values/fields.ts";
import {
  equal,
  hasBigInteger,
  isObject,
  type Json,
  type JsonObject,
  stringifyBigIntegers,
} from "../../values/json.ts";
import { copying } from "../../values/large-json.ts";
import { writingText } from "../../values/template.ts";
import { trim } from "../../values/text.ts";
import { collecting, type Work } from "../../values/work.ts";
import { compute } from "../compute.ts";
import { Stop } from "../endings.ts";
import type { Frame } from "../frame.ts";
import { failure, type Outcome, stopped } from "./outcome.ts";

const NOTES = ["link", "described_link", "resource", "file", "named_file"];

export async function callMcp(
  frame: Frame,
  step: string,
  call: McpCall,
  args: Json,
  writes: boolean,
): Promise<Outcome> {
  if (hasBigInteger(args)) return failure(frame, fault("big_integer"));
  const request = { tool: call.tool, arguments: args };
  const effect: McpEffect = { kind: "mcp", step, deadline: frame.deadline, request, call, writes };
  const reply = (await frame.run.world.perform(effect)) as McpReply | Fault;
  if ("fault" in reply) return failure(frame, reply);
  if (frame.run.snapshot.revision >= 2) {
    const outcome = await compute(frame, readResult(frame, reply));
    return outcome instanceof Stop ? stopped(reply.is_error ? "error" : "ok", outcome) : outcome;
  }
  if (reply.is_error) return failure(frame, fault("tool_reported", { message: reply.text }));
  return { status: "ok", value: withFiles(reply.structured ?? reply.text, reply) };
}

/** The value is the structure, and a model is shown the text. Either stands in for the other. */
function* readResult(frame: Frame, reply: McpReply): Work<Outcome> {
  const parts = listAt(reply, "parts").length > 0 ? listAt(reply, "parts") : [reply.text];
  const said = (yield* collecting(parts, (part) => worded(frame, part))).join("\n");
  const { structured } = reply;
  let shown: Json = said;
  if (structured !== null && (yield* addsNothing(reply.text, structured))) {
    const notes = yield* collecting(parts.filter(isObject), (each) => worded(frame, each));
    shown = notes.length > 0 ? [structured, ...notes] : null;
  }
  if (reply.is_error) {
    let message = yield* writingText(shown ?? structured);
    if (structured !== null && typeof shown === "string") {
      message += `\n${yield* writingText(structured)}`;
    }
    const cause: JsonObject = trim(message) ? {} : { cause: "silent" };
    return failure(frame, fault("tool_reported", { message, ...cause }));
  }
  let value: Json = structured;
  if (value === null) {
    // A graph may parse the text or pass it on, so it gets notes only in place of any text.
    value = trim(reply.text) ? reply.text : said;
    shown = said === value ? null : said;
  }
  shown = shown === null ? null : withFiles(shown, reply);
  return { status: "ok", value: withFiles(value, reply), shown };
}

function* worded(frame: Frame, part: Json): Work<string> {
  yield;
  if (typeof part === "string") return part;
  const kind = NOTES.includes(textAt(part, "note")) ? textAt(part, "note") : "unreadable";
  return frame.wording.say(`content.${kind}`, membersAt(part));
}

/** Most servers repeat the structure as JSON, whose escapes would hide words from the guards. */
function* addsNothing(text: string, structured: Json): Work<boolean> {
  const value = yield* jsonIn(text);
  if (value === undefined) return !trim(text);
  return equal(yield* copying(value, stringifyBigIntegers), structured);
}

function withFiles(value: Json, reply: McpReply): Json {
  return reply.files ? { result: value, files: reply.files } : value;
}
