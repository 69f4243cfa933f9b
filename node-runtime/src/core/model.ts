/** Asks a model and its fallbacks, within the budgets. Every model call goes through here. */

import { type Fault, fault, type ModelEffect, type ModelReply } from "../protocol/effects.ts";
import { withFilePieces } from "../protocol/providers/attachments.ts";
import {
  type AssistantMessage,
  attachmentsOf,
  type Message,
  readableBy,
} from "../protocol/providers/messages.ts";
import { encodeDialogue } from "../protocol/providers/registry.ts";
import { buildRequest } from "../protocol/requests.ts";
import { Steps } from "../protocol/steps.ts";
import type { Fallback, ModelRole, ModelUse, Price } from "../spec/index.ts";
import { asText, render } from "../values/template.ts";
import { trim } from "../values/text.ts";
import { awaitTurn, checkModelBudgets, costOf, spendTokens } from "./budget.ts";
import { halt, Stop } from "./endings.ts";
import type { Frame } from "./frame.ts";
import { uncutQuotation } from "./messages.ts";
import { messageTokens, requestTokens } from "./tokens.ts";

const FAILURES = {
  model: ["model_error", "stop.model_failed"],
  judge: ["judge_error", "stop.judge_failed"],
  summary: ["model_error", "stop.model_failed"],
  rewrite: ["model_error", "stop.model_failed"],
  title: ["model_error", "stop.model_failed"],
} as const;

type Question = { system: string; messages: Message[]; tools: string[] };

/**
 * Gives a usable reply, or the reason to stop. `tools` are the declarations to offer.
 *
 * The steps of the fallbacks lie inside that of the first model, so they move no other step.
 */
export async function askModel(
  frame: Frame,
  use: ModelUse,
  system: string,
  messages: Message[],
  tools: string[],
): Promise<AssistantMessage | Stop> {
  let question = { system, messages, tools };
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
    question = { system, messages, tools: redeclared(frame, fallback, tools) };
    stop = await awaitBudgets(frame, other.price, question);
    if (stop) return stop;
    notices.push(render(fallback.notice, { error: inBrief(reply) }));
    announce(frame, other, index + 1, reply);
    reply = await attempt(frame, other, steps.next("fallback"), question);
  }
  if (reply instanceof Stop || !("fault" in reply)) return reply;
  return failure(frame, use.role, notices, reply);
}

async function awaitBudgets(
  frame: Frame,
  price: Price | null,
  question: Question,
): Promise<Stop | null> {
  const tokens = requestTokens(question.system, question.messages, question.tools);
  const expected = { tokens, cost: costOf(price, tokens, 0) };
  return (await awaitTurn(frame, expected)) ?? checkModelBudgets(frame);
}

/** Asks one model. A fault is that model's failure, and a stop concerns the whole workflow. */
async function attempt(
  frame: Frame,
  use: ModelUse,
  step: string,
  question: Question,
): Promise<AssistantMessage | Fault | Stop> {
  const [model, author] = [use.model, use.model.delivery.source];
  const messages = readableBy(author, question.messages);
  const scope = encodeDialogue(model.provider, question.system, messages);
  if (question.tools.length > 0) scope.tools = `[${question.tools.join(",")}]`;
  const request = buildRequest(model.request, scope);
  if ("fault" in request) return request;
  if (messages.some((message) => attachmentsOf(message).length > 0)) {
    request.body = withFilePieces(request.body ?? []);
  }
  const [deadline, deltas] = [frame.deadline, use.role === "model" ? frame.deltas : null];
  const effect: ModelEffect = { kind: "model", step, deadline, request, model, deltas };
  const reply = (await frame.run.world.perform(effect)) as ModelReply | Fault;
  deltas?.settle(answerIn(reply));
  const stop = "fault" in reply && halt(reply, frame.wording);
  if (stop) return stop;
  frame.ledger.modelCalls += 1;
  if ("fault" in reply) return reply;
  const said: AssistantMessage = {
    role: "assistant",
    text: reply.text,
    calls: reply.calls,
    opaque: reply.opaque ?? null,
    author,
  };
  charge(frame, use.price, reply, question, said);
  const code = faultCode(reply);
  return code === null ? said : fault(code);
}

/** A reply's text, unless it came with calls or is unusable. */
function answerIn(reply: ModelReply | Fault): string {
  return "fault" in reply || reply.calls.length > 0 || faultCode(reply) ? "" : reply.text;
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
  reply: ModelReply,
  question: Question,
  said: AssistantMessage,
): void {
  let [read, written] = [reply.input_tokens, reply.output_tokens];
  frame.ledger.inputTokens += read;
  frame.ledger.outputTokens += written;
  if (read + written === 0) {
    const estimate = requestTokens(question.system, question.messages, question.tools);
    [read, written] = [estimate, messageTokens([said])];
  }
  spendTokens(frame, price, read, written);
}

function faultCode(reply: ModelReply): string | null {
  if (reply.finish === "length") return "truncated_reply";
  if (reply.finish === "refusal") return "refusal";
  if (reply.calls.length > 0) return null;
  if (reply.finish === "tool_calls") return "missing_calls";
  return trim(reply.text) ? null : "empty_reply";
}

function failure(frame: Frame, role: ModelRole, notices: string[], cause: Fault): Stop {
  const [reason, key] = FAILURES[role];
  const message = frame.wording.say(key, {
    cause: [...notices, frame.wording.fault(cause)].join(" "),
  });
  const uncut = uncutQuotation(frame, cause);
  return new Stop(reason, cause.fault, message, frame.depth).with({ uncut });
}
