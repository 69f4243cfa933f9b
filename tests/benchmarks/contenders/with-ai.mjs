// The workflow in `ai`, which traces nothing unless asked.

import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, stepCountIs, tool } from "ai";
import { z } from "zod";
import { getOrder } from "./get-order.mjs";

const agent = {
  model: createOpenAICompatible({ name: "instant", baseURL: process.env.LLM_URL })("instant"),
  system: "Answer questions about orders.",
  tools: {
    get_order: tool({
      description: "Look up one order.",
      inputSchema: z.object({ id: z.string() }),
      execute: getOrder,
    }),
  },
  stopWhen: stepCountIs(8),
};

export async function answer(question) {
  return (await generateText({ ...agent, prompt: question })).text;
}

if (process.argv[1] === import.meta.filename) console.log(await answer(process.argv[2]));
