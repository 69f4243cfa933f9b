// Keeps a contender warm: makes a batch of runs for each line of input, and prints its cost.

import { createInterface } from "node:readline";

const { answer } = await import(process.argv[2]);

async function runBatch(question, runs, atOnce) {
  const answers = new Set();
  let waiting = runs;

  async function work() {
    while (waiting-- > 0) answers.add(await answer(question));
  }

  const [wall, cpu] = [performance.now(), process.cpuUsage()];
  await Promise.all(Array.from({ length: atOnce }, work));
  const { user, system } = process.cpuUsage(cpu);
  return {
    answers: [...answers],
    wall_ms: performance.now() - wall,
    cpu_ms: (user + system) / 1000,
  };
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await runBatch(...JSON.parse(line))));
}
