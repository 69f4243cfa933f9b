/** The tool `run_workflow` as `tools/list` shows it. */

import type { Tool } from "@modelcontextprotocol/server";
import type { FileRule, Spec } from "../../spec/index.ts";
import type { Json, JsonObject } from "../../values/json.ts";
import { nestUnderInput } from "../../values/nesting.ts";

export const TOOL_NAME = "run_workflow";

export function listTool(spec: Spec): Tool {
  const beside: JsonObject = { session: { type: "string" } };
  if (spec.files) beside.files = filesSchema(spec.files);
  const schema = nestUnderInput(spec.input_schema, beside);
  return {
    name: TOOL_NAME,
    title: spec.name,
    description: spec.description || spec.name,
    inputSchema: schema as Tool["inputSchema"],
    annotations: { readOnlyHint: spec.tools.every((tool) => tool.read_only) },
  };
}

function filesSchema(rule: FileRule): Json {
  const members = {
    name: { type: "string" },
    media_type: { type: "string", description: rule.accept.join(", ") },
    data: { type: "string", contentEncoding: "base64" },
  };
  const file = { type: "object", properties: members, required: ["name", "data"] };
  return { type: "array", items: file, maxItems: rule.max };
}
