/** Builds a request from its frozen template and the values of the run. */

import type { FormTemplate, RequestTemplate, Template, TextTemplate } from "../spec/index.ts";
import { JsonError } from "../values/json.ts";
import { asText, evaluate, type Scope } from "../values/template.ts";
import { parseUrl } from "../values/url.ts";
import { finish, type Work } from "../values/work.ts";
import { type Fault, fault, type Request, type Wire } from "./effects.ts";
import { headerWire, jsonWire, pairsWire, urlWire } from "./wire.ts";

const CONTROL_CHARACTER = /[^\t\x20-\x7e\x80-\uffff]/;

export function buildRequest(template: RequestTemplate, scope: Scope): Request | Fault {
  return finish(buildingRequest(template, scope));
}

export function* buildingRequest(template: RequestTemplate, scope: Scope): Work<Request | Fault> {
  try {
    return yield* encodeRequest(template, scope);
  } catch (error) {
    if (error instanceof JsonError) return fault("not_json");
    throw error;
  }
}

function* encodeRequest(template: RequestTemplate, scope: Scope): Work<Request | Fault> {
  const url = addressWire(template.url, scope);
  const query = pairsWire(template.query, scope);
  const values = template.headers.map(([name, value]) => [name, headerWire(value, scope)] as const);
  const body = yield* bodyWire(template.body, scope);
  if (!Array.isArray(url)) return url;
  const headers = values.filter((header): header is [string, Wire] => header[1] !== null);
  for (const [name, wire] of headers) {
    if (hasControlCharacter(wire)) return fault("header_value", { name });
  }
  return { method: template.method, url, query, headers, body };
}

function addressWire(template: TextTemplate, scope: Scope): Wire | Fault {
  const [first = ""] = template.parts;
  if (typeof first === "string" || first.kind === "variable") {
    return urlWire(template, scope) ?? fault("path_value");
  }
  const chosen = asText(evaluate(first, scope));
  return parseUrl(chosen) === null ? fault("url_value") : [chosen];
}

function* bodyWire(body: Template | FormTemplate | null, scope: Scope): Work<Wire | null> {
  if (body === null) return null;
  return body.kind === "form" ? pairsWire(body.fields, scope) : yield* jsonWire(body, scope);
}

function hasControlCharacter(wire: Wire): boolean {
  return wire.some((piece) => typeof piece === "string" && CONTROL_CHARACTER.test(piece));
}
