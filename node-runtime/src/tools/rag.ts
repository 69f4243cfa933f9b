/** The `rag` kind of tool. */

import type { Frame } from "../harness/frame.ts";
import type { RagCall } from "../spec/index.ts";
import type { Scope } from "../values/template.ts";
import type { Outcome } from "./outcome.ts";

export async function callRag(
  _frame: Frame,
  _step: string,
  _call: RagCall,
  _scope: Scope,
): Promise<Outcome> {
  throw new Error("not implemented");
}
