/** Evaluates the templates that the compiler parsed. What is substituted is never scanned again. */

import type { EachTemplate, Filter, PathTemplate, Template, TextTemplate } from "../spec/index.ts";
import { canonical, fromEntries, isObject, type Json, type JsonObject, member } from "./json.ts";
import { parsing, writing } from "./large-json.ts";
import { Room } from "./room.ts";
import { length } from "./text.ts";
import { collecting, finish, type Work } from "./work.ts";

/** No value at all, which is not the same as `null`. */
export type Absent = undefined;

export type Scope = JsonObject;

export function evaluate(template: Template, scope: Scope): Json | Absent {
  return finish(evaluating(template, scope));
}

/** The template's value. Throws `JsonError` when `| parse` meets text that is not JSON. */
export function* evaluating(
  template: Template,
  scope: Scope,
  room = new Room(),
): Work<Json | Absent> {
  switch (template.kind) {
    case "value":
      return template.value;
    case "path":
      return yield* evaluatingPath(template, scope, room);
    case "text":
      return yield* rendering(template, scope, room);
    case "object": {
      const members: [string, Json][] = [];
      for (const [key, inner] of template.members) {
        const value = yield* evaluating(inner, scope, room);
        if (value !== undefined) members.push([key, value]);
      }
      return fromEntries(members);
    }
    case "array":
      return present(yield* collecting(template.items, (item) => evaluating(item, scope, room)));
    case "each": {
      const scopes = itemScopes(template, scope);
      if (scopes === undefined) return undefined;
      return present(yield* collecting(scopes, (inner) => evaluating(template.value, inner, room)));
    }
    case "verbatim": {
      const text = yield* evaluating(template.json, scope, room);
      return typeof text === "string" ? yield* parsing(text) : undefined;
    }
  }
}

export function render(template: TextTemplate, scope: Scope): string {
  return finish(rendering(template, scope));
}

export function* rendering(template: TextTemplate, scope: Scope, room = new Room()): Work<string> {
  const pieces: string[] = [];
  for (const part of template.parts) {
    if (typeof part === "string") {
      pieces.push(room.take(part));
    } else if (part.kind === "path") {
      const value = yield* evaluatingPath(part, scope, new Room());
      pieces.push(room.take(yield* writingText(value)));
    }
  }
  return pieces.join("");
}

export function asText(value: Json | Absent): string {
  if (value === undefined) return "";
  return typeof value === "string" ? value : canonical(value);
}

/** Like `asText`. */
export function* writingText(value: Json | Absent): Work<string> {
  return typeof value === "object" ? yield* writing(value) : asText(value);
}

export function itemScopes(template: EachTemplate, scope: Scope): Iterable<Scope> | Absent {
  const items = evaluate(template.over, scope);
  if (!Array.isArray(items)) return undefined;
  return (function* () {
    for (const [index, item] of items.entries()) yield { ...scope, item, index };
  })();
}

/** The value at a path. A null segment maps the rest of the path over a list. */
export function follow(start: Json, path: readonly (string | number | null)[]): Json | Absent {
  let value: Json | Absent = start;
  for (let position = 0; position < path.length; position += 1) {
    const segment = path[position] as string | number | null;
    if (typeof segment === "string") {
      value = isObject(value) ? member(value, segment) : undefined;
    } else if (!Array.isArray(value)) {
      return undefined;
    } else if (segment === null) {
      const rest = path.slice(position + 1);
      return present(value.map((item) => follow(item, rest)));
    } else {
      value = value.at(segment);
    }
  }
  return value;
}

function* evaluatingPath(template: PathTemplate, scope: Scope, room: Room): Work<Json | Absent> {
  let value = follow(scope, template.steps);
  for (const each of template.filters) value = yield* filtering(each, value, room);
  return typeof value === "string" ? room.take(value) : value;
}

/** `join` and `length` give no value for a type that they are not for, as a path does. */
function* filtering(applied: Filter, value: Json | Absent, room: Room): Work<Json | Absent> {
  if (typeof applied !== "string") {
    if (applied.kind === "default") return value ?? applied.value;
    return Array.isArray(value) ? yield* joining(value, applied.separator) : undefined;
  }
  if (value === undefined) return undefined;
  switch (applied) {
    case "json":
      return yield* writing(value);
    case "parse":
      return typeof value === "string" ? yield* parsing(room.take(value)) : value;
    case "length":
      return lengthOf(value);
  }
}

function* joining(items: Json[], separator: string): Work<string> {
  const room = new Room();
  const pieces: string[] = [];
  for (const item of items) {
    if (pieces.length > 0) room.take(separator);
    pieces.push(room.take(yield* writingText(item)));
    yield;
  }
  return pieces.join(separator);
}

function lengthOf(value: Json): number | Absent {
  if (typeof value === "string") return length(value);
  if (Array.isArray(value)) return value.length;
  return isObject(value) ? Object.keys(value).length : undefined;
}

function present(values: (Json | Absent)[]): Json[] {
  return values.filter((value) => value !== undefined);
}
