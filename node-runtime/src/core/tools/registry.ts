/** Calls a tool according to its `call_kind`. */

import type { Frame } from "../frame.ts";
import type { Admitted } from "./admission.ts";
import { callCode } from "./code.ts";
import { callHost } from "./host.ts";
import { callHttp } from "./http.ts";
import { callMcp } from "./mcp.ts";
import type { Outcome } from "./outcome.ts";
import { callRag } from "./rag.ts";
import { callRender } from "./render.ts";
import { callWorkflow } from "./workflow.ts";

/** Makes an admitted call. `frame` is a branch of its own, whose steps lie inside the call's. */
export async function callTool(frame: Frame, admitted: Admitted): Promise<Outcome> {
  const {
    call: { tool },
    args,
    step,
  } = admitted;
  const writes = !tool.read_only;
  const scope = { $: args, run: frame.run.facts };
  switch (tool.call_kind) {
    case "http":
      return callHttp(frame, step, tool.call_spec, scope, writes, admitted.repeats);
    case "rag":
      return callRag(frame, step, tool.call_spec, scope);
    case "mcp":
      return callMcp(frame, step, tool.call_spec, args, writes);
    case "workflow":
      return callWorkflow(frame, tool.call_spec, admitted);
    case "render":
      return callRender(frame, tool.call_spec, args);
    case "code":
      return callCode(frame, step, tool.call_spec, args);
    case "host":
      return callHost(frame, step, tool.call_spec, args, writes);
  }
}
