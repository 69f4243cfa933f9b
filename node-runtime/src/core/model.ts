/** Asks a model and its fallbacks, within the budgets. Every model call goes through here. */

import {
  type Fault,
  fault,
  type ModelEffect,
  type ModelReply,
  type Request,
} from "../protocol/effects.ts";
import { withFilePieces } from "../protocol/providers/attachments.ts";
import {
  type AssistantMessage,
  attachmentsOf,
  filled,
  type Message,
  readableBy,
} from "../protocol/providers/messages.ts";
import { encodeDialogue } from "../protocol/providers/registry.ts";
import { answerIn } from "../protocol/providers/thoughts.ts";
import { buildRequest } from "../protocol/requests.ts";
import { Steps } from "../protocol/steps.ts";
import type { Fallback, Model, ModelRole, ModelUse, Price } from "../spec/index.ts";
import { countAt, listAt } from "../values/fields.ts";
import { asText, render } from "../values/template.ts";
import { trim } from "../values/text.ts";
import { awaitTurn, checkModelBudgets, costOf, spendTokens } from "./budget.ts";
import { halt, Stop } from "./endings.ts";
import type { Frame } from "./frame.ts";
import { uncutQuotation } from "./messages.ts";
import { messageTokens, requestTokens } from "./tokens.ts";

type Question = { system: string; messages: Message[]; tools: string[]; paused?: AssistantMessage };

/** A turn that its provider has broken off, and that is carried on by being sent back. */
type Paused = { soFar: AssistantMessage; continuations: number };

/** Gives a usable reply, or the reason to stop. `tools` are the declarations to offer. */
export async function askModel(
  frame: Frame,
  use: ModelUse,
  system: string,
  messages: Message[],
  tools: string[],
): Promise<AssistantMessage | Stop> {
  let question: Question = { system, messages, tools };
  for (let continued = 0; ; continued++) {
    const reply = await askInOrder(frame, use, question);
    if (!("soFar" in reply)) return reply;
    if (continued >= reply.continuations) {
      const cause = fault("provider_error", { cause: "paused", message: "pause_turn" });
      return failure(frame, use.role, [], cause);
    }
    question = { ...question, paused: reply.soFar };
  }
}

/** The steps of the fallbacks lie inside that of the first model, so they move no other step. */
async function askInOrder(
  frame: Frame,
  use: ModelUse,
  question: Question,
): Promise<AssistantMessage | Paused | Stop> {
  let stop = await awaitBudgets(frame, use.price, question);
  if (stop) return stop;
  const step = frame.nextStep(use.role);
  let reply = await attempt(frame, use, step, question);
  const steps = new Steps(step);
  const notices: string[] = [];
  for (const [index, fallback] of (use.model.fallbacks ?? []).entries()) {
    // A refusal is the model's answer, and another model must not be a way around it.
    if (reply instanceof Stop || !("fault" in reply) || reply.fault === "refusal") break;
    const other = { role: use.role, model: fallback.model, price: fallback.price };
    const asked = { ...question, tools: redeclared(frame, fallback, question.tools) };
    stop = await awaitBudgets(frame, other.price, asked);
    if (stop) return stop;
    notices.push(render(fallback.notice, { error: inBrief(reply) }));
    announce(frame, other, index + 1, reply);
    reply = await attempt(frame, other, steps.next("fallback"), asked);
  }
  if (reply instanceof Stop || !("fault" in reply)) return reply;
  return failure(frame, use.role, notices, reply);
}

async function awaitBudgets(
  frame: Frame,
  price: Price | null,
  question: Question,
): Promise<Stop | null> {
  const tokens = estimate(question);
  const expected = { tokens, cost: costOf(price, { read: tokens }) };
  return (await awaitTurn(frame, expected)) ?? checkModelBudgets(frame);
}

/** Asks one model. A fault is that model's failure, and a stop concerns the whole workflow. */
async function attempt(
  frame: Frame,
  use: ModelUse,
  step: string,
  question: Question,
): Promise<AssistantMessage | Paused | Fault | Stop> {
  const [model, author] = [use.model, use.model.delivery.source];
  // Another model begins the turn anew.
  const begun = question.paused?.author === author ? question.paused : null;
  const sent = request(model, question, begun);
  if ("fault" in sent) return sent;
  const [deadline, deltas] = [frame.deadline, use.role === "model" ? frame.deltas : null];
  const effect: ModelEffect = { kind: "model", step, deadline, request: sent, model, deltas };
  const reply = (await frame.run.world.perform(effect)) as ModelReply | Fault;
  const outcome = "fault" in reply ? reply : read(model, reply, begun);
  deltas?.settle("calls" in outcome && outcome.calls.length === 0 ? outcome.text : "");
  const stop = "fault" in reply && halt(reply, frame.wording);
  if (stop) return stop;
  frame.ledger.modelCalls += 1;
  charge(frame, use.price, reply, question);
  return outcome;
}

function request(
  model: Model,
  question: Question,
  begun: AssistantMessage | null,
): Request | Fault {
  const [reader, fillers] = [model.delivery.source, model.fillers];
  let messages = readableBy(reader, question.messages);
  if (fillers) messages = messages.map((message) => filled(fillers, reader, message));
  const all = begun ? [...messages, begun] : messages;
  const scope = encodeDialogue(model.provider, question.system, all);
  if (question.tools.length > 0) scope.tools = `[${question.tools.join(",")}]`;
  const built = buildRequest(model.request, scope);
  if (!("fault" in built) && messages.some((message) => attachmentsOf(message).length > 0)) {
    built.body = withFilePieces(built.body ?? []);
  }
  return built;
}

function read(
  model: Model,
  reply: ModelReply,
  begun: AssistantMessage | null,
): AssistantMessage | Paused | Fault {
  const message = said(reply);
  message.author = model.delivery.source;
  if (begun) {
    message.text = (begun.written ?? begun.text) + message.text;
    const slots = [...listAt(begun.opaque), ...listAt(message.opaque)];
    message.opaque = slots.length > 0 ? slots : null;
  }
  const answer = answerIn(model.reasoning_tags ?? [], message.text);
  if (answer !== message.text) [message.written, message.text] = [message.text, answer];
  const cutAt = reply.calls.length > 0 ? model.calls_cut_at : model.text_cut_at;
  if (reply.finish === "length" || reply.output_tokens === cutAt) {
    return fault("truncated_reply");
  }
  if (reply.finish === "refusal") return fault("refusal");
  if (message.calls.length > 0) return message;
  if (reply.finish === "tool_calls") return fault("missing_calls");
  if (reply.finish === "paused") return { soFar: message, continuations: model.continuations ?? 0 };
  return trim(message.text) ? message : fault("empty_reply");
}

function said(reply: ModelReply): AssistantMessage {
  return { role: "assistant", text: reply.text, calls: reply.calls, opaque: reply.opaque ?? null };
}

function redeclared(frame: Frame, fallback: Fallback, tools: string[]): string[] {
  const own = new Map(
    fallback.declarations.map(([name, text]) => [frame.tools.get(name)?.declaration, text]),
  );
  return tools.map((declaration) => own.get(declaration) ?? declaration);
}

/** A fault without the service's own words, which guards would have to read uncut. */
function inBrief(cause: Fault): string {
  return trim(`${cause.fault} ${asText(cause.detail.status)}`);
}

function announce(frame: Frame, use: ModelUse, number: number, cause: Fault): void {
  frame.emit({
    type: "fallback",
    workflow: frame.path,
    role: use.role,
    number,
    model: use.model.name,
    error: cause.fault,
  });
}

function charge(
  frame: Frame,
  price: Price | null,
  reply: ModelReply | Fault,
  question: Question,
): void {
  const counts = "fault" in reply ? reply.detail : reply;
  const names = ["input_tokens", "output_tokens", "cached_tokens", "cache_write_tokens"];
  let [read = 0, written = 0, cached, cacheWrite] = names.map((name) => countAt(counts, name) ?? 0);
  frame.ledger.inputTokens += read;
  frame.ledger.outputTokens += written;
  if (read + written === 0 && !("fault" in reply)) {
    [read, written, cached, cacheWrite] = [estimate(question), messageTokens([said(reply)]), 0, 0];
  }
  spendTokens(frame, price, { read, written, cached, cacheWrite });
}

function estimate(question: Question): number {
  return requestTokens(question.system, question.messages, question.tools);
}

function failure(frame: Frame, role: ModelRole, notices: string[], cause: Fault): Stop {
  const reason = role === "judge" ? "judge_error" : "model_error";
  const key = role === "judge" ? "stop.judge_failed" : "stop.model_failed";
  const message = frame.wording.say(key, {
    cause: [...notices, frame.wording.fault(cause)].join(" "),
  });
  const uncut = uncutQuotation(frame, cause);
  return new Stop(reason, cause.fault, message, frame.depth).with({ uncut });
}
