/** Code that a workflow holds, which both engines run in the same interpreter. */

export type Language = "python" | "javascript";

/** A source with a function `main`. One call may take `timeout` seconds and `memory` MiB. */
export type Code = { language: Language; source: string; timeout: number; memory: number };
