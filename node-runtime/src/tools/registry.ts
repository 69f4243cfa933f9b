/** Calls a tool according to its `call_kind`. */

import type { Frame } from "../harness/frame.ts";
import type { Tool } from "../spec.ts";
import type { Json } from "../values/json.ts";
import { callHttp } from "./http.ts";
import type { Outcome } from "./outcome.ts";

export async function callTool(
  frame: Frame,
  step: string,
  tool: Tool,
  args: Json,
): Promise<Outcome> {
  const scope = { $: args, run: frame.run.facts };
  switch (tool.call_kind) {
    case "http":
      return callHttp(frame, step, tool.call_spec, scope, !tool.read_only);
  }
}
