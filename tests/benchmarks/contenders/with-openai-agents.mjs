// The workflow in @openai/agents, with tracing off.

import { Agent, OpenAIProvider, Runner, setTracingDisabled, tool } from "@openai/agents";
import { z } from "zod";
import { getOrder } from "./get-order.mjs";

setTracingDisabled(true);
const settings = { baseURL: process.env.LLM_URL, apiKey: "unused", useResponses: false };
const runner = new Runner({ modelProvider: new OpenAIProvider(settings), tracingDisabled: true });
const agent = new Agent({
  name: "orders",
  instructions: "Answer questions about orders.",
  model: "instant",
  tools: [
    tool({
      name: "get_order",
      description: "Look up one order.",
      parameters: z.object({ id: z.string() }),
      execute: getOrder,
    }),
  ],
});

export async function answer(question) {
  return (await runner.run(agent, question)).finalOutput;
}

if (process.argv[1] === import.meta.filename) console.log(await answer(process.argv[2]));
