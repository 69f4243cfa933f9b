/** The `http` kind of tool. */

import { type Fault, fault, type HttpEffect, type HttpReply } from "../../protocol/effects.ts";
import { buildRequest } from "../../protocol/requests.ts";
import type { HttpCall } from "../../spec/index.ts";
import { type Json, JsonError, parse } from "../../values/json.ts";
import { evaluate, type Scope } from "../../values/template.ts";
import type { Frame } from "../frame.ts";
import { failure, type Outcome } from "./outcome.ts";

// With these a proxy says that it passed the request on, and got no usable answer.
const UNANSWERED = [502, 504];

export async function callHttp(
  frame: Frame,
  step: string,
  call: HttpCall,
  scope: Scope,
  writes: boolean,
  repeats: string | null = null,
): Promise<Outcome> {
  const request = buildRequest(call.request, scope);
  if ("fault" in request) return failure(frame, request);
  const { deadline } = frame;
  const effect: HttpEffect = {
    kind: "http",
    step,
    deadline,
    request,
    delivery: call.delivery,
    writes,
    repeats,
  };
  const reply = (await frame.run.world.perform(effect)) as HttpReply | Fault;
  if ("fault" in reply) return failure(frame, reply);
  if (reply.status >= 400) {
    const sent = writes && UNANSWERED.includes(reply.status);
    return failure(frame, fault("status", { status: reply.status, body: reply.text, sent }));
  }
  if (call.select === null) return { status: "ok", value: wholeValue(reply) };
  try {
    return { status: "ok", value: evaluate(call.select, { $: parse(reply.text) }) ?? null };
  } catch (error) {
    if (error instanceof JsonError) return failure(frame, fault("not_json", { sent: writes }));
    throw error;
  }
}

/** Services mislabel JSON, so any object or array is read; a scalar only when labelled. */
function wholeValue(reply: HttpReply): Json {
  try {
    const value = parse(reply.text);
    const structured = typeof value === "object" && value !== null;
    return structured || reply.media_type.endsWith("json") ? value : reply.text;
  } catch (error) {
    if (error instanceof JsonError) return reply.text;
    throw error;
  }
}
