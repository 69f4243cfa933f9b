/** Runs a graph's chains of nodes in waves, so that independent nodes run side by side. */

import { type Ending, Stop } from "../../core/endings.ts";
import type { Frame } from "../../core/frame.ts";
import { type Node, nodeTraits, type Schedule } from "../../spec/index.ts";
import { inBranches } from "./branches.ts";
import type { Progress } from "./progress.ts";

type RunChain = (frame: Frame, nodes: Node[]) => Promise<Ending | null>;

/** Gives the ending of the first chain that has one, when its whole wave is over. */
export async function runSchedule(
  frame: Frame,
  nodes: Node[],
  schedule: Schedule,
  progress: Progress,
  run: RunChain,
): Promise<Ending | null> {
  const chains = schedule.chains.map((chain) => chain.nodes.map((index) => nodes[index] as Node));
  const waiting = new Map(schedule.chains.entries());
  while (waiting.size > 0) {
    const ready = [...waiting]
      .filter(([, chain]) => !chain.after.some((at) => waiting.has(at)))
      .map(([at]) => at);
    // A chain that makes no call goes first and alone, so that what waits for it joins the wave.
    const instant = ready.find((at) => !makesCalls(chains[at] as Node[], progress));
    const wave = instant === undefined ? ready.slice(0, schedule.concurrency) : [instant];
    const ending = await runWave(
      frame,
      wave.map((at) => chains[at] as Node[]),
      run,
    );
    if (ending) return ending;
    for (const at of wave) waiting.delete(at);
  }
  return null;
}

function makesCalls(chain: Node[], progress: Progress): boolean {
  const hasCalls = chain.map(nodeTraits).some((traits) => traits.call ?? traits.block);
  return hasCalls && progress.reaches(chain[0] as Node);
}

async function runWave(frame: Frame, wave: Node[][], run: RunChain): Promise<Ending | null> {
  if (wave.length === 1) return run(frame, wave[0] as Node[]);
  const endings = await inBranches(frame, "branch", wave, run);
  return endings instanceof Stop ? endings : (endings.find(Boolean) ?? null);
}
