/** The Node engine of twincast: runs a frozen agent workflow. */

export { UsageError } from "./errors.ts";
export type { Event } from "./events.ts";
export { Pipeline, type ResumeOptions, type RunOptions } from "./pipeline.ts";
export type { Result } from "./result.ts";
export { Snapshot } from "./snapshot.ts";
