// Reads one streamed answer for each line of input, with the library that its argument names.

import { createInterface } from "node:readline";

const READERS = {
  async stream() {
    const { stream } = await import("streamed");
    return async (question, note) => {
      for await (const event of stream(question)) {
        if (event.type === "text_delta") note(event.text);
      }
    };
  },
  async ai() {
    const { streamText } = await import("ai");
    const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
    const { LLM_URL: baseURL, LLM_KEY: apiKey } = process.env;
    const model = createOpenAICompatible({ name: "instant", baseURL, apiKey })("instant");
    return async (prompt, note) => {
      const { textStream } = streamText({ model, system: "Answer at length.", prompt });
      for await (const text of textStream) note(text);
    };
  },
};

const read = await READERS[process.argv[2]]();
for await (const question of createInterface({ input: process.stdin })) {
  const texts = [];
  let first;
  const before = process.cpuUsage();
  await read(question, (text) => {
    first ??= process.hrtime.bigint();
    texts.push(text);
  });
  const { user, system } = process.cpuUsage(before);
  const cost = { first_ns: Number(first), cpu_ms: (user + system) / 1000 };
  console.log(JSON.stringify({ text: texts.join(""), deltas: texts.length, ...cost }));
}
