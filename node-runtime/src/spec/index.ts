/**
 * The shape of a snapshot (`spec.json`): all that the compiler tells an engine.
 *
 * Only types belong here, and the tables that say what each kind does. The compiler writes every
 * key, so an engine supplies no default: an optional key is one that earlier snapshots lack. Wherever
 * order matters it is held by a list, because JavaScript reorders an object's keys.
 */

export type * from "./code.ts";
export * from "./graph.ts";
export type * from "./guards.ts";
export * from "./judge.ts";
export type * from "./mcp.ts";
export type * from "./rag.ts";
export type * from "./report.ts";
export type * from "./requests.ts";
export * from "./snapshot.ts";
export type * from "./templates.ts";
export * from "./tools.ts";
export * from "./workflow.ts";
