/**
 * Validation against a JSON Schema that the compiler has lowered and found well formed.
 *
 * Errors come in the order of the checks below, with items by index and properties by sorted key.
 * The checks do not recurse: each yields a subschema to visit, and is sent its errors. So a deep
 * value cannot exhaust the call stack of one engine before the other's.
 */

import type { Json, JsonObject } from "./json.ts";
import { canonical, equal, isObject, member, sortedKeys } from "./json.ts";
import { writing } from "./large-json.ts";
import { matching } from "./regex.ts";
import { length } from "./text.ts";
import { collecting, finish, type Work } from "./work.ts";

/** One way in which a value misses its schema. `path` is a JSON Pointer. */
export type SchemaError = { path: string; keyword: string; detail: string; expected: Json };

type Amount = number | bigint;
type Bound =
  | `${"min" | "max"}${"imum" | "Length" | "Items" | "Contains" | "Properties"}`
  | `exclusive${"Minimum" | "Maximum"}`;
type Schema = boolean | Keywords;
type Keywords = { [keyword in Bound | "multipleOf"]?: Amount } & {
  [keyword in "items" | "contains" | "additionalProperties" | "propertyNames"]?: Schema;
} & { [keyword in "not" | "if" | "then" | "else"]?: Schema } & {
  [keyword in "prefixItems" | "allOf" | "anyOf" | "oneOf"]?: Schema[];
} & {
  [keyword in "properties" | "patternProperties" | "dependentSchemas"]?: Record<string, Schema>;
} & {
  $ref?: string;
  type?: string | string[];
  enum?: Json[];
  const?: Json;
  pattern?: string;
  uniqueItems?: boolean;
  required?: string[];
  dependentRequired?: Record<string, string[]>;
};
type Keyword = keyof Keywords;

type Errors = SchemaError[];
type Visit = [schema: Schema, value: Json, path: string];
type Check = Generator<Visit, Errors, Errors>;
// The errors of each reference at each path. Without them, branching recursion is exponential.
type Followed = Map<string, Errors>;

export function schemaErrors(schema: Json, value: Json): SchemaError[] {
  return finish(validating(schema, value));
}

export function* validating(schema: Json, value: Json): Work<SchemaError[]> {
  const followed: Followed = new Map();
  const stack = [yield* opening([schema as Schema, value, ""], schema, followed)];
  let errors: Errors = [];
  for (let top = stack.at(-1); top !== undefined; top = stack.at(-1)) {
    const next = top.next(errors);
    if (next.done) {
      stack.pop();
      errors = next.value;
    } else {
      stack.push(yield* opening(next.value, schema, followed));
    }
  }
  const distinct = new Map<string, SchemaError>();
  for (const found of errors) distinct.set(yield* writing(found), found);
  return [...distinct.values()];
}

/** Tests the keywords that take long on a large value, and gives the check of the others. */
function* opening(visit: Visit, root: Json, followed: Followed): Work<Check> {
  const [schema, value] = visit;
  const keywords = typeof schema === "boolean" ? {} : schema;
  let broken: Keyword[] = [];
  yield;
  if (typeof value === "string" && keywords.pattern !== undefined) {
    broken = (yield* matching(keywords.pattern, "", value)) ? [] : ["pattern"];
  }
  if (Array.isArray(value) && keywords.uniqueItems) {
    const written = yield* collecting(value, writing);
    broken = new Set(written).size === value.length ? [] : ["uniqueItems"];
  }
  return check(visit, broken, root, followed);
}

function* check(visit: Visit, broken: Keyword[], root: Json, followed: Followed): Check {
  const [schema, value, path] = visit;
  if (typeof schema === "boolean") {
    return schema ? [] : [{ path, keyword: "false", detail: "", expected: false }];
  }
  const keywords = [...brokenKeywords(schema, value), ...broken];
  const errors = keywords.map((keyword) => error(schema, keyword, path));
  if (Array.isArray(value)) {
    extend(errors, yield* checkItems(schema, value, path));
    extend(errors, yield* checkContains(schema, value, path));
  } else if (isObject(value)) {
    extend(errors, missingProperties(schema, value, path));
    extend(errors, yield* checkProperties(schema, value, path));
  }
  extend(errors, yield* checkCombinations(schema, value, path));
  if (schema.$ref !== undefined) {
    const key = canonical([schema.$ref, path]);
    let found = followed.get(key);
    if (found === undefined) {
      // Two routes to one reference bring the same errors, which would double at each level.
      found = [...new Set(yield [resolve(root, schema.$ref), value, path])];
      followed.set(key, found);
    }
    extend(errors, found);
  }
  return errors;
}

/** The keywords without a subschema that the value breaks. */
function* brokenKeywords(schema: Keywords, value: Json): Generator<Keyword> {
  if (schema.type !== undefined && !hasType(value, schema.type)) yield "type";
  if (schema.enum !== undefined && !schema.enum.some((option) => equal(value, option))) {
    yield "enum";
  }
  if (schema.const !== undefined && !equal(value, schema.const)) yield "const";
  if (typeof value === "string") {
    yield* brokenBounds(schema, length(value), "minLength", "maxLength");
  } else if (Array.isArray(value)) {
    yield* brokenBounds(schema, value.length, "minItems", "maxItems");
  } else if (isObject(value)) {
    yield* brokenBounds(schema, Object.keys(value).length, "minProperties", "maxProperties");
  } else if (typeof value === "number" || typeof value === "bigint") {
    yield* brokenBounds(schema, value, "minimum", "maximum");
    if (value <= (schema.exclusiveMinimum ?? -Infinity)) yield "exclusiveMinimum";
    if (value >= (schema.exclusiveMaximum ?? Infinity)) yield "exclusiveMaximum";
    if (schema.multipleOf !== undefined && !isMultiple(value, schema.multipleOf)) {
      yield "multipleOf";
    }
  }
}

function* brokenBounds(schema: Keywords, amount: Amount, least: Bound, most: Bound) {
  if (amount < (schema[least] ?? -Infinity)) yield least;
  if (amount > (schema[most] ?? Infinity)) yield most;
}

function* checkItems(schema: Keywords, items: Json[], path: string): Check {
  const errors: Errors = [];
  for (const [index, item] of items.entries()) {
    const subschema = schema.prefixItems?.[index] ?? schema.items;
    if (subschema === undefined) break;
    extend(errors, yield [subschema, item, `${path}/${index}`]);
  }
  return errors;
}

function* checkContains(schema: Keywords, items: Json[], path: string): Check {
  if (schema.contains === undefined) return [];
  let matches = 0;
  for (const [index, item] of items.entries()) {
    if (passed(yield [schema.contains, item, `${path}/${index}`])) matches += 1;
  }
  if (matches === 0 && schema.minContains === undefined) return [error(schema, "contains", path)];
  const broken = brokenBounds(schema, matches, "minContains", "maxContains");
  return [...broken].map((keyword) => error(schema, keyword, path));
}

function missingProperties(schema: Keywords, members: JsonObject, path: string): Errors {
  const errors: Errors = [];
  for (const name of schema.required ?? []) {
    if (!Object.hasOwn(members, name)) errors.push(error(schema, "required", path, name));
  }
  const dependents = schema.dependentRequired ?? {};
  for (const key of sortedKeys(dependents)) {
    for (const name of dependents[key] ?? []) {
      if (Object.hasOwn(members, key) && !Object.hasOwn(members, name)) {
        errors.push(error(schema, "dependentRequired", path, name));
      }
    }
  }
  return errors;
}

function* checkProperties(schema: Keywords, members: JsonObject, path: string): Check {
  const errors: Errors = [];
  const { propertyNames, additionalProperties } = schema;
  for (const key of sortedKeys(members)) {
    const inner = `${path}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`;
    // No value has a path that ends in "~", so a name is never taken for its value.
    if (propertyNames !== undefined && !passed(yield [propertyNames, key, `${inner}~`])) {
      errors.push(error(schema, "propertyNames", path, key));
    }
    const subschemas = yield* declaredSchemas(schema, key);
    if (subschemas.length === 0 && additionalProperties !== undefined) {
      if (additionalProperties === false) {
        errors.push(error(schema, "additionalProperties", path, key));
      } else {
        subschemas.push(additionalProperties);
      }
    }
    for (const subschema of subschemas) {
      extend(errors, yield [subschema, members[key] as Json, inner]);
    }
    const dependent = member(schema.dependentSchemas ?? {}, key);
    if (dependent !== undefined) extend(errors, yield [dependent, members, path]);
  }
  return errors;
}

function* declaredSchemas(schema: Keywords, key: string): Generator<Visit, Schema[], Errors> {
  const subschemas: Schema[] = [];
  const declared = member(schema.properties ?? {}, key);
  if (declared !== undefined) subschemas.push(declared);
  const patterns = schema.patternProperties ?? {};
  for (const pattern of sortedKeys(patterns)) {
    if (passed(yield [{ pattern }, key, ""])) subschemas.push(patterns[pattern] as Schema);
  }
  return subschemas;
}

function* checkCombinations(schema: Keywords, value: Json, path: string): Check {
  const errors: Errors = [];
  for (const subschema of schema.allOf ?? []) extend(errors, yield [subschema, value, path]);
  for (const keyword of ["anyOf", "oneOf"] as const) {
    const subschemas = schema[keyword];
    if (subschemas === undefined) continue;
    let matches = 0;
    for (const subschema of subschemas) {
      if (passed(yield [subschema, value, path])) matches += 1;
    }
    if (matches === 0 || (keyword === "oneOf" && matches > 1)) {
      errors.push(error(schema, keyword, path));
    }
  }
  if (schema.not !== undefined && passed(yield [schema.not, value, path])) {
    errors.push(error(schema, "not", path));
  }
  if (schema.if !== undefined) {
    const consequence = passed(yield [schema.if, value, path]) ? "then" : "else";
    extend(errors, yield [schema[consequence] ?? true, value, path]);
  }
  return errors;
}

function hasType(value: Json, expected: string | string[]): boolean {
  const names = typeof expected === "string" ? [expected] : expected;
  const actual = typeName(value);
  return names.includes(actual) || (actual === "integer" && names.includes("number"));
}

export function typeName(value: Json): string {
  if (value === null) return "null";
  if (typeof value === "bigint" || Number.isInteger(value)) return "integer";
  return Array.isArray(value) ? "array" : typeof value;
}

/** Divide the decimals as they are written, so that 19.99 is a multiple of 0.01. */
function isMultiple(number: Amount, divisor: Amount): boolean {
  const [digits, exponent] = decimal(number);
  const [divisorDigits, divisorExponent] = decimal(divisor);
  const shared = Math.min(exponent, divisorExponent);
  const scaled = digits * 10n ** BigInt(exponent - shared);
  const scaledDivisor = divisorDigits * 10n ** BigInt(divisorExponent - shared);
  return scaled % scaledDivisor === 0n;
}

function decimal(number: Amount): [bigint, number] {
  const [mantissa = "", power = "0"] = canonical(number).split("e");
  const [whole = "", fraction = ""] = mantissa.split(".");
  return [BigInt(whole + fraction), Number(power) - fraction.length];
}

export function resolve(root: Json, reference: string): Schema {
  let target = root;
  for (const token of reference.split("/").slice(1)) {
    const key = token.replaceAll("~1", "/").replaceAll("~0", "~");
    target = (target as JsonObject)[key] as Json;
  }
  return target as Schema;
}

function error(schema: Keywords, keyword: Keyword, path: string, detail = ""): SchemaError {
  return { path, keyword, detail, expected: schema[keyword] as Json };
}

function passed(errors: Errors): boolean {
  return errors.length === 0;
}

/** Spreading into `push` would fail on a long list, as each item becomes an argument. */
function extend(errors: Errors, more: Errors): void {
  for (const found of more) errors.push(found);
}
