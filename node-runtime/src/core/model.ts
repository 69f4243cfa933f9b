/** Asks a model, within the budgets. Every model call of a run goes through here. */

import { type Fault, fault, type ModelEffect, type ModelReply } from "../protocol/effects.ts";
import type { AssistantMessage, Message } from "../protocol/providers/messages.ts";
import { encodeDialogue } from "../protocol/providers/registry.ts";
import { buildRequest } from "../protocol/requests.ts";
import type { ModelRole, ModelUse, Price } from "../spec/index.ts";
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

/** Gives a usable reply, or the reason to stop. `tools` are the declarations to offer. */
export async function askModel(
  frame: Frame,
  use: ModelUse,
  system: string,
  messages: Message[],
  tools: string[],
): Promise<ModelReply | Stop> {
  const { role, model, price } = use;
  const tokens = requestTokens(system, messages, tools);
  const expected = { tokens, cost: costOf(price, tokens, 0) };
  const overspent = (await awaitTurn(frame, expected)) ?? checkModelBudgets(frame);
  if (overspent) return overspent;
  const scope = encodeDialogue(model.provider, system, messages);
  if (tools.length > 0) scope.tools = `[${tools.join(",")}]`;
  const request = buildRequest(model.request, scope);
  if ("fault" in request) return failure(frame, role, request);
  const step = frame.nextStep(role);
  const effect: ModelEffect = { kind: "model", step, deadline: frame.deadline, request, model };
  const reply = (await frame.run.world.perform(effect)) as ModelReply | Fault;
  const stop = "fault" in reply && halt(reply, frame.wording);
  if (stop) return stop;
  frame.ledger.modelCalls += 1;
  if ("fault" in reply) return failure(frame, role, reply);
  charge(frame, price, reply, tokens);
  const code = faultCode(reply);
  return code === null ? reply : failure(frame, role, fault(code));
}

function charge(frame: Frame, price: Price | null, reply: ModelReply, estimate: number): void {
  let [read, written] = [reply.input_tokens, reply.output_tokens];
  frame.ledger.inputTokens += read;
  frame.ledger.outputTokens += written;
  if (read + written === 0) {
    const said: AssistantMessage = {
      role: "assistant",
      text: reply.text,
      calls: reply.calls,
      opaque: null,
    };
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

function failure(frame: Frame, role: ModelRole, cause: Fault): Stop {
  const [reason, key] = FAILURES[role];
  const message = frame.wording.say(key, { cause: frame.wording.fault(cause) });
  const uncut = uncutQuotation(frame, cause);
  return new Stop(reason, cause.fault, message, frame.depth).with({ uncut });
}
