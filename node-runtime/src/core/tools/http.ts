/** The `http` kind of tool. */

import {
  type Fault,
  fault,
  type HttpEffect,
  type HttpReply,
  UNANSWERED,
} from "../../protocol/effects.ts";
import { buildingRequest } from "../../protocol/requests.ts";
import type { HttpCall } from "../../spec/index.ts";
import { jsonIn } from "../../values/fields.ts";
import { type Json, JsonError } from "../../values/json.ts";
import { parsing } from "../../values/large-json.ts";
import { evaluating, type Scope } from "../../values/template.ts";
import type { Work } from "../../values/work.ts";
import { compute } from "../compute.ts";
import { Stop } from "../endings.ts";
import type { Frame } from "../frame.ts";
import { failure, type Outcome, stopped } from "./outcome.ts";

export async function callHttp(
  frame: Frame,
  step: string,
  call: HttpCall,
  scope: Scope,
  writes: boolean,
  repeats: string | null = null,
): Promise<Outcome> {
  const request = await compute(frame, buildingRequest(call.request, scope, frame.run.contents));
  if (request instanceof Stop) return stopped("error", request);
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
    as_file: call.select === null ? call.as_file : false,
  };
  const reply = (await frame.run.world.perform(effect)) as HttpReply | Fault;
  if ("fault" in reply) return failure(frame, reply);
  const sent = writes && UNANSWERED.includes(reply.status);
  if (reply.status >= 400 && (sent || call.response !== "any")) {
    return failure(frame, fault("status", { status: reply.status, body: reply.text, sent }));
  }
  const outcome = await compute(frame, readReply(frame, call, reply, writes));
  return outcome instanceof Stop ? stopped("ok", outcome) : outcome;
}

function* readReply(
  frame: Frame,
  call: HttpCall,
  reply: HttpReply,
  writes: boolean,
): Work<Outcome> {
  if (call.response) {
    const files = reply.files ?? [];
    return { status: "ok", value: { status: reply.status, body: reply.text, files } };
  }
  if (call.select === null) return { status: "ok", value: yield* wholeValue(reply) };
  try {
    const whole = yield* parsing(reply.text);
    return { status: "ok", value: (yield* evaluating(call.select, { $: whole })) ?? null };
  } catch (error) {
    if (error instanceof JsonError) return failure(frame, fault("not_json", { sent: writes }));
    throw error;
  }
}

/** Services mislabel JSON, so any object or array is read; a scalar only when labelled. */
function* wholeValue(reply: HttpReply): Work<Json> {
  if (reply.files) return reply.files[0] as Json;
  const value = yield* jsonIn(reply.text);
  if (value === undefined) return reply.text;
  const structured = typeof value === "object" && value !== null;
  return structured || reply.media_type.endsWith("json") ? value : reply.text;
}
