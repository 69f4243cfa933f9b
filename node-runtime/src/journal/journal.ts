/**
 * Records each effect under its position in the run. The core sees exactly what is recorded.
 *
 * A run is resumed or replayed by running it again from its start: an effect that the journal holds
 * already is answered from there.
 */

import { log } from "../debug.ts";
import {
  type Deadline,
  type Effect,
  type Fault,
  fault,
  type Reply,
  type World,
} from "../protocol/effects.ts";
import type { Contents } from "../protocol/files.ts";
import { inOrder } from "../protocol/steps.ts";
import { listAt, textAt, valueAt } from "../values/fields.ts";
import { canonical, digest, fromEntries } from "../values/json.ts";
import { finish, type Work } from "../values/work.ts";
import type { Entry, JournalRecord, Opening, Recording } from "./recording.ts";

// After these an effect has no result yet, and a later run may still perform it.
const RETRIED_ON_RESUME = [
  "cancelled",
  "history_corrupt",
  "history_unavailable",
  "code_unavailable",
];

/** Where a journal's records are stored. */
export interface Sink {
  /** What a paused run reports as its journal. */
  readonly location: string;

  /** Stores a record, or gives false. A durable one must outlive a power cut. */
  append(record: JournalRecord, durable: boolean): Promise<boolean>;
}

/** A World that passes effects on to `world` and records them. With no `world`, it replays. */
export class Journal implements World {
  readonly opening: Opening;
  readonly contents: Contents;
  readonly #recording: Recording;
  readonly #world: World | null;
  readonly #sink: Sink;
  readonly #used = new Set<string>();
  #storingFiles = Promise.resolve(true);
  #isBroken = false;
  #hasMismatch = false;

  constructor(recording: Recording, world: World | null, sink: Sink) {
    this.opening = recording.opening;
    this.contents = recording.contents;
    this.#recording = recording;
    this.#world = world;
    this.#sink = sink;
  }

  async perform(effect: Effect): Promise<Reply> {
    const entry = this.#recording.entries.get(effect.step);
    if (entry !== undefined) return this.#recorded(effect, entry);
    if (this.#recording.intents.has(effect.step))
      return fault("outcome_unknown", { step: effect.step });
    if (this.#world === null) return this.#unrecorded(effect);
    return this.#record(effect, this.#world);
  }

  async compute(place: string, deadline: Deadline | null, work: Work<void>): Promise<Fault | null> {
    const overrun = this.#recording.overruns.get(place);
    if (overrun !== undefined) return overrun;
    if (this.#world === null) {
      finish(work);
      return null;
    }
    for (;;) {
      const reply = await this.#world.compute(place, deadline, work);
      if (reply?.fault !== "deadline") return reply;
      if (!this.#isCatchingUp()) {
        const isStored = await this.#store({ type: "overrun", step: place, reply }, false);
        return isStored ? reply : this.#unwritable();
      }
    }
  }

  elapsed(): number {
    return this.#world ? this.#world.elapsed() : 0;
  }

  /** Answers the approval that the paused run reported, and no other. */
  async answer(approved: boolean): Promise<void> {
    if (this.#recording.closing?.stop_reason !== "approval_required") return;
    const question = this.#recording.pending();
    if (question) {
      const { step, kind, request } = question;
      await this.#store({ type: "effect", step, kind, request, reply: { approved } }, true);
    }
  }

  traceDigest(): string {
    return digest(
      inOrder([...this.#used]).map((step) => this.#recording.entries.get(step) as Entry),
    );
  }

  /** Gives a fault if a run read from the journal alone ends with another digest. */
  audit(): Fault | null {
    const closing = this.#recording.closing;
    if (closing && !this.#hasMismatch && closing.trace_digest !== this.traceDigest()) {
      return fault("journal_altered");
    }
    return null;
  }

  async close(stopReason: string, traceDigest: string): Promise<void> {
    if (this.#recording.closing === null && !this.#hasMismatch) {
      await this.#store({ type: "end", stop_reason: stopReason, trace_digest: traceDigest }, false);
    }
  }

  /** Whether the record goes further, so that the work at hand once ended in time. */
  #isCatchingUp(): boolean {
    const closing = this.#recording.closing;
    const hasEnded = closing !== null && closing.stop_reason !== "cancelled";
    return hasEnded || this.#used.size < this.#recording.entries.size;
  }

  #recorded(effect: Effect, entry: Entry): Reply {
    if (canonical([entry.kind, entry.request]) !== canonical([effect.kind, effect.request])) {
      return this.#mismatch(effect);
    }
    log("answered from the journal");
    this.#used.add(effect.step);
    return entry.reply;
  }

  #unrecorded(effect: Effect): Fault {
    const closing = this.#recording.closing;
    if (effect.kind === "approval" && this.#recording.questions.has(effect.step)) {
      return fault("approval_required", { ...effect.request, journal: this.#sink.location });
    }
    if (closing === null || closing.stop_reason === "cancelled") {
      return fault("journal_ends", { step: effect.step });
    }
    return this.#mismatch(effect);
  }

  #mismatch(effect: Effect): Fault {
    this.#hasMismatch = true;
    return fault("journal_mismatch", { step: effect.step });
  }

  #unwritable(): Fault {
    return fault("journal_unwritable", { journal: this.#sink.location });
  }

  async #record(effect: Effect, world: World): Promise<Reply> {
    const { step, kind, request } = effect;
    const isWrite = writes(effect);
    if (isWrite && !this.#hasMismatch)
      await this.#store({ type: "intent", step, kind, request }, true);
    if (this.#isBroken || this.#hasMismatch)
      return this.#isBroken ? this.#unwritable() : fault("cancelled");
    const reply = await world.perform(effect);
    const code = "fault" in reply ? reply.fault : "";
    if (RETRIED_ON_RESUME.includes(code)) {
      if (isWrite && !valueAt(reply, "detail", "sent")) {
        await this.#store({ type: "unsent", step }, true);
      }
      return reply;
    }
    if (code === "approval_required") {
      const isStored = await this.#store({ type: "question", step, kind, request }, true);
      return isStored ? this.#unrecorded(effect) : this.#unwritable();
    }
    const entry: Entry = { type: "effect", step, kind, request, reply };
    const durable = isWrite || kind === "approval";
    const storing =
      "files" in reply ? this.#storeWithFiles(entry, durable) : this.#store(entry, durable);
    if (!(await storing)) return this.#unwritable();
    this.#used.add(step);
    return reply;
  }

  /** One at a time, so that of two replies with the same file only the first brings it. */
  #storeWithFiles(entry: Entry, durable: boolean): Promise<boolean> {
    this.#storingFiles = this.#storingFiles.then(() => {
      const ids = listAt(entry.reply, "files").map((file) => textAt(file, "id"));
      const unstored = ids.filter((id) => !this.#recording.stored.has(id));
      if (unstored.length > 0) {
        entry.contents = fromEntries(unstored.map((id) => [id, this.contents.get(id) as string]));
      }
      return this.#store(entry, durable);
    });
    return this.#storingFiles;
  }

  /** After one failure nothing is added, so only the last line can be torn. */
  async #store(record: JournalRecord, durable: boolean): Promise<boolean> {
    if (this.#isBroken || !(await this.#sink.append(record, durable))) {
      this.#isBroken = true;
      return false;
    }
    this.#recording.add(record);
    return true;
  }
}

function writes(effect: Effect): boolean {
  return "writes" in effect && effect.writes;
}
