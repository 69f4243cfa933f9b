/** The Node engine of twincast: runs a frozen agent workflow. */

export { UsageError } from "./errors.ts";
export type { ResumeOptions, RunOptions } from "./options.ts";
export { Pipeline } from "./pipeline.ts";
export type { Event } from "./protocol/events.ts";
export type { Result } from "./protocol/result.ts";
export { Snapshot } from "./snapshot.ts";
export type { StreamEvent } from "./streams.ts";
