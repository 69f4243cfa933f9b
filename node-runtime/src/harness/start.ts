/** A whole run, from its input to its result, in whichever World it is given. */

import type { Listener } from "../events.ts";
import type { Result } from "../result.ts";
import type { Snapshot } from "../snapshot.ts";
import { digest, type Json } from "../values/json.ts";
import type { ClockEffect, ClockReply, Fault } from "../world/effects.ts";
import type { Journal } from "../world/journal.ts";
import { halt, Stop } from "./endings.ts";
import { finalize, writeResult } from "./finalize.ts";
import { Frame } from "./frame.ts";
import { Ledger } from "./ledger.ts";
import { runWorkflow } from "./loop.ts";
import { Wording } from "./wording.ts";

export async function runToResult(
  snapshot: Snapshot,
  journal: Journal,
  emit: Listener,
): Promise<Result<Json>> {
  const wording = new Wording(snapshot.spec);
  const facts = { caller: journal.opening.caller ?? wording.say("anonymous") };
  const hasSession = journal.opening.session !== null;
  const frame = new Frame(
    { snapshot, world: journal, wording, facts, hasSession },
    snapshot.spec,
    emit,
  );
  let ending = (await readClock(frame)) ?? (await runWorkflow(frame, journal.opening.input));
  const objection = journal.audit();
  if (objection) ending = halt(objection, wording) ?? ending;
  return finalize(frame, ending, journal.traceDigest());
}

/** The result for an input so broken that no run begins. */
export function refuseInput(snapshot: Snapshot, code: string): Result<Json> {
  const bytes = snapshot.spec.bounds.input_bytes;
  const message = new Wording(snapshot.spec).say(`stop.${code}`, { bytes });
  const stop = new Stop("invalid_input", code, message, 0);
  return writeResult(stop, new Ledger(), snapshot.digest, digest([]));
}

async function readClock(frame: Frame): Promise<Stop | null> {
  if (!frame.run.snapshot.spec.reads_clock) return null;
  const step = frame.nextStep("clock");
  const effect: ClockEffect = { kind: "clock", step, deadline: frame.deadline, request: null };
  const reply = (await frame.run.world.perform(effect)) as ClockReply | Fault;
  if ("fault" in reply) return halt(reply, frame.wording);
  frame.run.facts.now = reply.now;
  return null;
}
