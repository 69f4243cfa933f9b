/**
 * Performs the code effects of each line side by side, with the Node engine.
 *
 * `driver.py` is its twin. Each answer is a reply with the seconds that it took. Effects with the
 * same `run` are of one run.
 */

import { createInterface } from "node:readline";
import { canonical, parse } from "../../node-runtime/src/values/json.ts";
import { Connections } from "../../node-runtime/src/world/connections.ts";
import { LiveWorld } from "../../node-runtime/src/world/live.ts";

function perform(run) {
  const environ = { ...process.env, ...run.environ };
  const connections = new Connections(environ, undefined, undefined, run.interpreters);
  const cancel = run.cancel_after ? AbortSignal.timeout(run.cancel_after * 1000) : undefined;
  const secrets = connections.secrets(run.secrets);
  const newWorld = () => new LiveWorld(connections, {}, secrets, run.id, run.limit, cancel);
  const worlds = new Map(run.effects.map((effect) => [effect.run, newWorld()]));
  const deadline = run.deadline && { at: run.deadline, seconds: run.deadline, depth: 0 };

  async function timed(effect) {
    const world = worlds.get(effect.run);
    const reply = await world.perform({ kind: "code", deadline, ...effect });
    return [reply, world.elapsed()];
  }

  return connections.debugging("run", secrets, () => Promise.all(run.effects.map(timed)));
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(canonical(await perform(parse(line, 100))));
}
