/** A whole run, from its input to its result, in whichever World it is given. */

import { compute } from "../core/compute.ts";
import { Answer, halt, Stop } from "../core/endings.ts";
import { type Briefing, Frame } from "../core/frame.ts";
import { Ledger } from "../core/ledger.ts";
import { isDebugging, log } from "../debug.ts";
import type { Journal } from "../journal/journal.ts";
import type { Opening } from "../journal/recording.ts";
import { Deltas } from "../protocol/deltas.ts";
import type { ClockEffect, ClockReply, Fault } from "../protocol/effects.ts";
import type { Listener } from "../protocol/events.ts";
import type { Result } from "../protocol/result.ts";
import { Wording } from "../protocol/wording.ts";
import type { Snapshot } from "../snapshot.ts";
import { digest, type Json } from "../values/json.ts";
import { finalize, handOver, writeResult } from "./finalize.ts";
import { LoggedWorld } from "./logged.ts";
import { runWorkflow } from "./workflow.ts";

export async function runToResult(
  snapshot: Snapshot,
  journal: Journal,
  emit: Listener,
): Promise<Result<Json>> {
  const wording = new Wording(snapshot.spec);
  const facts = { caller: journal.opening.caller ?? wording.say("anonymous") };
  const hasSession = journal.opening.session !== null && !journal.opening.history;
  const world = isDebugging() ? new LoggedWorld(journal) : journal;
  const { contents } = journal;
  const run = { snapshot, world, wording, facts, hasSession, contents, runWorkflow };
  const frame = Frame.top(run, emit, briefing(journal.opening, emit));
  let ending = (await readClock(frame)) ?? (await runWorkflow(frame, journal.opening.input));
  if (ending instanceof Answer) ending = await compute(frame, handOver(frame, ending));
  const auditFault = journal.audit();
  if (auditFault) ending = halt(auditFault, wording) ?? ending;
  log(ending instanceof Stop ? `${ending.reason}: ${ending.message}` : "completed");
  return finalize(frame, ending, journal.traceDigest());
}

/** The result for an input so broken that no run begins. */
export function refuseInput(snapshot: Snapshot, code: string): Result<Json> {
  const bytes = snapshot.spec.bounds.input_bytes;
  const message = new Wording(snapshot.spec).say(`stop.${code}`, { bytes });
  const stop = new Stop("invalid_input", code, message, 0);
  return writeResult(stop, new Ledger(), snapshot.digest, digest([]));
}

function briefing({ history, files, state }: Opening, emit: Listener): Briefing {
  return { turns: history, files, state, deltas: new Deltas(emit) };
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
