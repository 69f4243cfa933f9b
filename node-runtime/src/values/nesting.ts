/** Turns a workflow's input schema into the schema of a tool whose argument is `input`. */

import { isObject, type Json, type JsonObject } from "./json.ts";

// Keywords whose value is data, and keywords whose keys are the author's names. A "$ref" in either
// is not a reference.
const DATA = ["const", "default", "enum", "examples", "dependentRequired"];
const NAMED_SCHEMAS = [
  "$defs",
  "definitions",
  "dependentSchemas",
  "patternProperties",
  "properties",
];
const MOVED_TARGET = /^#$|^#\/(?!\$defs\/)/;

/** Nests the schema. Definitions move to the root, the only place where many hosts look. */
export function nestUnderInput(inputSchema: Json, others: JsonObject): JsonObject {
  let nested = nest(inputSchema, "schema");
  if (!isObject(nested)) nested = nested ? {} : { not: {} };
  const { $id, $schema, $defs, ...input } = nested;
  const schema: JsonObject = {
    type: "object",
    properties: { input, ...others },
    required: ["input"],
    additionalProperties: false,
  };
  if ($defs !== undefined) schema.$defs = $defs;
  return schema;
}

/** A copy whose references hold under `input`, and whose numbers every SDK can carry. */
function nest(value: Json, position: string): Json {
  if (Array.isArray(value)) return value.map((item) => nest(item, position));
  if (typeof value === "bigint") return Number(value);
  if (typeof value !== "object" || value === null) return value;
  const copy = Object.fromEntries(
    Object.entries(value).map(([key, member]) => [key, nest(member, positionOf(key, position))]),
  );
  const target = copy.$ref;
  if (position === "schema" && typeof target === "string" && MOVED_TARGET.test(target)) {
    copy.$ref = `#/properties/input${target.slice(1)}`;
  }
  return copy;
}

function positionOf(key: string, parent: string): string {
  if (parent === "names") return "schema";
  if (parent === "data" || DATA.includes(key)) return "data";
  return NAMED_SCHEMAS.includes(key) ? "names" : "schema";
}
