/** Turns the arguments that a model wrote into those of the tool, and words errors in its terms. */

import type { Tool } from "../../spec/index.ts";
import {
  fromEntries,
  isObject,
  type Json,
  type JsonObject,
  member,
  sortedKeys,
} from "../../values/json.ts";
import { matching } from "../../values/regex.ts";
import { resolve, type SchemaError, validating } from "../../values/schema.ts";
import { collecting, type Work } from "../../values/work.ts";

// Where a schema has alternatives, they may disagree on whether a null stands for nothing.
const [SURE, SOMETIMES_REQUIRED, SOMETIMES_ALLOWED] = [0, 1, 2];

type Schema = boolean | Keywords;
type Keywords = {
  [keyword in "items" | "additionalProperties" | "not" | "then" | "else"]?: Schema;
} & { [keyword in "prefixItems" | "allOf" | "anyOf" | "oneOf"]?: Schema[] } & {
  [keyword in "properties" | "patternProperties" | "dependentSchemas"]?: Record<string, Schema>;
} & { $ref?: string; required?: string[] };

/** A property that is null though a schema refuses that, and the doubt that it means nothing. */
type Null = { holder: JsonObject; key: string; doubt: number };

/**
 * Gives each alias its real key, and removes each null that stands for an absent property.
 *
 * Valid arguments lose nothing. A doubtful null goes only if the arguments are then valid, and one
 * that an alternative allows only if they are not valid with it.
 */
export function* asMeant(tool: Tool, args: Json): Work<void> {
  const schema = tool.input_schema;
  const nulls: Null[] = [];
  yield* visit(tool, [schema as Schema], args, nulls);
  for (const doubt of [SURE, SOMETIMES_REQUIRED, SOMETIMES_ALLOWED]) {
    const batch = nulls.filter((each) => each.doubt === doubt);
    if (batch.length > 0 && (yield* validating(schema, args)).length === 0) return;
    for (const { holder, key } of batch) delete holder[key];
  }
  const doubtful = nulls.filter((each) => each.doubt !== SURE);
  if (doubtful.length > 0 && (yield* validating(schema, args)).length > 0) {
    for (const { holder, key } of doubtful) put(holder, key, null);
    return;
  }
  for (const { holder, key, doubt } of doubtful) {
    if (doubt !== SOMETIMES_ALLOWED) continue;
    put(holder, key, null);
    if ((yield* validating(schema, args)).length > 0) delete holder[key];
  }
}

/** The errors with the keys that the model was shown. */
export function underAliases(tool: Tool, errors: SchemaError[]): SchemaError[] {
  const aliases = new Map(Object.entries(tool.aliases ?? {}).map(([alias, key]) => [key, alias]));
  if (aliases.size === 0) return errors;
  const steps = new Map(
    [...aliases].map(([key, alias]) => [key.replaceAll("~", "~0").replaceAll("/", "~1"), alias]),
  );
  return errors.map((error) => {
    const written = error.path.split("/").slice(1);
    const path = written.map((step) => `/${steps.get(step) ?? step}`).join("");
    // Only these have a key for their detail. The empty text is a key too.
    const isMissing = error.keyword === "required" || error.keyword === "dependentRequired";
    const detail = isMissing ? (aliases.get(error.detail) ?? error.detail) : error.detail;
    return { ...error, path, detail };
  });
}

function* visit(tool: Tool, schemas: Schema[], value: Json, nulls: Null[]): Work<void> {
  yield;
  if (schemas.length === 0 || typeof value !== "object" || value === null) return;
  const applying = inPlace(tool.input_schema, schemas);
  if (!isObject(value)) {
    for (const [index, item] of value.entries()) {
      const inner = applying.map((each) => itemSchema(each, index));
      yield* visit(tool, inner, item, nulls);
    }
    return;
  }
  const required = new Set(applying.flatMap((each) => each.required ?? []));
  for (const [alias, key] of Object.entries(tool.aliases ?? {})) {
    if (!Object.hasOwn(value, alias) || Object.hasOwn(value, key)) continue;
    if (required.has(key) || declared(applying, key).length > 0) {
      put(value, key, value[alias] as Json);
      delete value[alias];
    }
  }
  for (const key of sortedKeys(value)) {
    const [given, own] = [value[key] as Json, declared(applying, key)];
    if (given !== null) {
      yield* visit(tool, [...own, ...(yield* undeclared(applying, key))], given, nulls);
      continue;
    }
    const takes = yield* collecting(own, (each) => takesNull(tool.input_schema, each));
    if (takes.includes(false)) {
      const doubt = required.has(key) ? SOMETIMES_REQUIRED : SURE;
      nulls.push({ holder: value, key, doubt: takes.includes(true) ? SOMETIMES_ALLOWED : doubt });
    }
  }
}

/** The schemas, with all those inside them that may apply to the same value. */
function inPlace(root: Json, schemas: Schema[]): Keywords[] {
  const found = new Set<Keywords>();
  const pending = [...schemas];
  for (let schema = pending.pop(); schema !== undefined; schema = pending.pop()) {
    if (typeof schema === "boolean" || found.has(schema)) continue;
    found.add(schema);
    pending.push(...allOf(root, schema), ...(schema.anyOf ?? []), ...(schema.oneOf ?? []));
    pending.push(schema.then ?? true, schema.else ?? true);
    pending.push(...Object.values(schema.dependentSchemas ?? {}));
  }
  return [...found];
}

function allOf(root: Json, schema: Keywords): Schema[] {
  const referred = schema.$ref === undefined ? [] : [resolve(root, schema.$ref)];
  return [...(schema.allOf ?? []), ...referred];
}

function itemSchema(schema: Keywords, index: number): Schema {
  return schema.prefixItems?.[index] ?? schema.items ?? true;
}

function declared(schemas: Keywords[], key: string): Schema[] {
  return schemas.flatMap((each) => member(each.properties ?? {}, key) ?? []);
}

/** What applies to a property by a pattern, or because nothing else does. */
function* undeclared(schemas: Keywords[], key: string): Work<Schema[]> {
  const found: Schema[] = [];
  for (const schema of schemas) {
    let isCovered = Object.hasOwn(schema.properties ?? {}, key);
    for (const [pattern, inner] of Object.entries(schema.patternProperties ?? {})) {
      if (yield* matching(pattern, "", key)) {
        isCovered = true;
        found.push(inner);
      }
    }
    if (!isCovered && schema.additionalProperties !== undefined) {
      found.push(schema.additionalProperties);
    }
  }
  return found;
}

function* takesNull(root: Json, schema: Schema): Work<boolean> {
  if (typeof schema === "boolean") return schema;
  const own = Object.entries(schema).filter(([name]) => ["type", "enum", "const"].includes(name));
  if ((yield* validating(fromEntries(own) as Json, null)).length > 0) return false;
  if (schema.not !== undefined && (yield* takesNull(root, schema.not))) return false;
  const choices = allOf(root, schema).map((each) => [each]);
  choices.push(schema.anyOf ?? [true], schema.oneOf ?? [true]);
  for (const options of choices) {
    const takes = yield* collecting(options, (each) => takesNull(root, each));
    if (!takes.includes(true)) return false;
  }
  return true;
}

/** Assignment would not make `__proto__` a key like any other. */
function put(holder: JsonObject, key: string, value: Json): void {
  const plain = { enumerable: true, writable: true, configurable: true };
  Object.defineProperty(holder, key, { value, ...plain });
}
