/**
 * Has guards read the message of a failure, which may quote a service.
 *
 * A long quotation is cut in the message. The guards read it uncut, since a cut could break a match.
 */

import type { Fault } from "../protocol/effects.ts";
import type { Point } from "../spec/index.ts";
import { length } from "../values/text.ts";
import type { Work } from "../values/work.ts";
import type { Call, Frame } from "./frame.ts";
import { denyingGuard, redacted } from "./guards.ts";

/** A failure's words, and the whole of the quotation that is cut in them, if one is. */
export type Message = { message: string; uncut: string | null };

/** The text of a fault that its wording cuts. In revision 1, the guards read it after the cut. */
export function uncutQuotation(frame: Frame, cause: Fault): string | null {
  if (frame.run.snapshot.revision < 2) return null;
  const limit = frame.run.snapshot.spec.bounds.shown_error_characters;
  const texts = Object.values(cause.detail).filter((fact) => typeof fact === "string");
  return texts.find((text) => length(text) > limit) ?? null;
}

/** The message after redaction, or null if a guard denies it. */
export function* screenedMessage(
  frame: Frame,
  point: Point,
  { message, uncut }: Message,
  call?: Call,
): Work<Message | null> {
  const limit = frame.run.snapshot.spec.bounds.shown_error_characters;
  let parts = [message];
  if (uncut !== null) {
    const shown = frame.wording.shortened(uncut, limit);
    const start = message.indexOf(shown);
    if (start >= 0) parts = [message.slice(0, start), uncut, message.slice(start + shown.length)];
  }
  if (yield* denyingGuard(frame, point, parts, call)) return null;
  const [first = "", quoted, after] = (yield* redacted(frame, point, parts, call)) as string[];
  if (quoted === undefined) return { message: first, uncut: null };
  return { message: first + frame.wording.shortened(quoted, limit) + after, uncut: quoted };
}
