/** The Node half of `engines.py`. */

import { asMeant, underAliases } from "../../node-runtime/src/core/tools/arguments.ts";
import { eventData } from "../../node-runtime/src/protocol/providers/event-stream.ts";
import { urlWire } from "../../node-runtime/src/protocol/wire.ts";
import type {
  Alphabet,
  PathTemplate,
  Redactor,
  Template,
  Tool,
} from "../../node-runtime/src/spec/index.ts";
import { countAt } from "../../node-runtime/src/values/fields.ts";
import type { Json, JsonObject } from "../../node-runtime/src/values/json.ts";
import * as values from "../../node-runtime/src/values/json.ts";
import { camelCaseNames } from "../../node-runtime/src/values/keys.ts";
import { copying, parsing, writing } from "../../node-runtime/src/values/large-json.ts";
import * as media from "../../node-runtime/src/values/media.ts";
import { nestUnderInput } from "../../node-runtime/src/values/nesting.ts";
import * as numbers from "../../node-runtime/src/values/numbers.ts";
import { Redaction, textsIn } from "../../node-runtime/src/values/redaction.ts";
import * as regex from "../../node-runtime/src/values/regex.ts";
import { schemaErrors } from "../../node-runtime/src/values/schema.ts";
import { evaluate } from "../../node-runtime/src/values/template.ts";
import * as text from "../../node-runtime/src/values/text.ts";
import { Tokenizer } from "../../node-runtime/src/values/tokens.ts";
import { unescaping } from "../../node-runtime/src/values/unescaping.ts";
import * as url from "../../node-runtime/src/values/url.ts";
import { finish, TooCostly } from "../../node-runtime/src/values/work.ts";
import { Failure } from "../../node-runtime/src/world/failure.ts";
import { decode } from "../../node-runtime/src/world/http/charsets.ts";
import { RUN_OPERATIONS } from "./run-operations.ts";

type Call = [string, Json[]];

let alphabet: Alphabet;

function path(...steps: (string | number)[]): PathTemplate {
  return { kind: "path", steps, filters: [] };
}

function render(source: string, scope: JsonObject) {
  const pieces = source.split(/\{\{(\w+)\}\}/);
  const parts = pieces.map((piece, index) => (index % 2 ? path(piece) : piece));
  return evaluate({ kind: "text", parts }, scope);
}

function pointer(document: Json, location: string) {
  const tokens = location.split("/").slice(1);
  const steps = tokens.map((step) => (/^\d+$/.test(step) ? Number(step) : step));
  const found = evaluate(path("document", ...steps), { document });
  return found === undefined ? { error: "absent" } : found;
}

function filtered(scope: JsonObject, filters: PathTemplate["filters"]) {
  const value = evaluate({ ...path("value"), filters }, scope);
  return value === undefined ? [] : [value];
}

function urlPathValue(value: Json) {
  const wire = urlWire({ kind: "text", parts: [path("value")] }, { value });
  return wire ? wire[0] : { error: "refused" };
}

function meant(schema: Json, aliases: Record<string, string>, args: Json) {
  const tool = { input_schema: schema, aliases } as Tool;
  finish(asMeant(tool, args));
  const errors = underAliases(tool, schemaErrors(schema, args));
  return [args, errors.map((error) => [error.path, error.keyword, error.detail])];
}

function shown(parsed: url.Url | null) {
  return parsed && `${parsed.origin.scheme}://${url.hostHeader(parsed.origin)}${parsed.target}`;
}

function urlParts(source: string) {
  const [parsed, isBase] = [url.parseUrl(source), url.parseBase(source) !== null];
  return parsed && [shown(parsed), url.hostAndPort(parsed.origin), isBase];
}

async function parsePadded(source: string) {
  const items = "0,".repeat(300);
  const padded = source.replaceAll("~", " ".repeat(4100)).replaceAll("#", items);
  const written = await apply("parse_in_pieces", [padded]);
  return typeof written === "string" ? written.replaceAll(items, "#") : null;
}

function redact(redactors: Redactor[], value: Json) {
  const redaction = new Redaction(redactors);
  return [finish(redaction.redacting(value)), redaction.hasChanged];
}

function evaluated(template: Template, scope: JsonObject) {
  try {
    const value = evaluate(template, scope);
    return value === undefined ? [] : [value];
  } catch (error) {
    if (error instanceof values.JsonError) return { error: error.message };
    throw error;
  }
}

const OPERATIONS: Record<string, (...given: never[]) => unknown> = {
  parse_then_canonical: (source: string) => values.canonical(values.parse(source)),
  parse_in_pieces: (source: string) => finish(writing(finish(copying(finish(parsing(source)))))),
  digest: values.digest,
  equal: values.equal,
  sort: (keys: string[]) => values.sortedKeys(values.fromEntries(keys.map((key) => [key, null]))),
  has_big_integer: values.hasBigInteger,
  stringify_big_integers: values.stringifyBigIntegers,
  length: text.length,
  cut: text.cut,
  trim: text.trim,
  lower: text.lower,
  percent_encode: text.percentEncode,
  tokens: (source: string) => new Tokenizer(alphabet).tokens(source),
  decode: (digits: string, label: string) => decode(Buffer.from(digits, "hex"), label),
  event_data: eventData,
  sum: numbers.total,
  sort_numbers: (given: number[]) => numbers.ascending(given, Number),
  regex_search: regex.search,
  regex_replace: (...given: [string, string, string]) =>
    regex.replace(...given, (matched) => `<$&${matched}>`),
  schema_errors: (schema: Json, value: Json) =>
    schemaErrors(schema, value).map((error) => [error.path, error.keyword, error.detail]),
  schema_errors_in_full: schemaErrors,
  as_meant: meant,
  render,
  pointer,
  filtered,
  url_path_value: urlPathValue,
  url: (source: string) => shown(url.parseUrl(source)),
  follow: (base: string, location: string) =>
    shown(url.follow(url.parseUrl(base) as url.Url, location)),
  url_parts: urlParts,
  regex_matches: (...given: [string, string, string]) => finish(regex.matching(...given)),
  parse_padded: parsePadded,
  count_at: countAt,
  printable: text.printable,
  unescape: (source: string) => finish(unescaping(source)),
  camel_case_names: (keys: string[]) => values.fromEntries(camelCaseNames(keys)),
  nest_under_input: nestUnderInput,
  redact,
  texts_in: (value: Json) => [...textsIn(value)],
  media_type_of: (name: string, declared: string, data: string) =>
    media.mediaTypeOf(name, declared, Buffer.from(data, "latin1")),
  media_types_by_name: (names: string[]) =>
    Object.fromEntries(names.map((name) => [name, media.mediaTypeOf(name, "", Buffer.of())])),
  describe_media_type: (kind: string) => [
    media.isMediaType(kind),
    media.isTextual(kind),
    media.extensionOf(kind),
  ],
  is_accepted: media.isAccepted,
  evaluate: (templates: Template[], scope: JsonObject) =>
    templates.map((each) => evaluated(each, scope)),
  each: (name: string, rows: Json[][]) => Promise.all(rows.map((given) => apply(name, given))),
  ...RUN_OPERATIONS,
};

async function apply(name: string, given: Json[]): Promise<Json> {
  try {
    return (await OPERATIONS[name](...(given as never[]))) as Json;
  } catch (error) {
    if (error instanceof values.JsonError || error instanceof TooCostly)
      return { error: error.message };
    if (error instanceof SyntaxError) return { error: "invalid pattern" };
    if (error instanceof Failure) return { error: "undecodable" };
    throw error;
  }
}

/** `request` is a list of calls as JSON, and so is the list of their answers. */
export async function answers(request: string, letters: Alphabet): Promise<string> {
  alphabet = letters;
  // Big integers need the engine's reader, and a string argument must keep its lone surrogates.
  const exact = values.parse(request, 200) as Call[];
  const all = (JSON.parse(request) as Call[]).map(([name, given], call) => {
    const choose = (item: Json, index: number) =>
      typeof item === "string" ? item : exact[call][1][index];
    return apply(name, given.map(choose));
  });
  return values.canonical(await Promise.all(all));
}
