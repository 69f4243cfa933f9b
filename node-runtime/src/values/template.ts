/** Evaluates the templates that the compiler parsed. What is substituted is never scanned again. */

import type { EachTemplate, PathTemplate, Template, TextTemplate } from "../spec/index.ts";
import { canonical, fromEntries, isObject, type Json, type JsonObject, member } from "./json.ts";
import { parsing, writing } from "./large-json.ts";
import { Room } from "./room.ts";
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
  for (const [position, segment] of path.entries()) {
    if (typeof segment === "string") {
      value = isObject(value) ? member(value, segment) : undefined;
    } else if (!Array.isArray(value)) {
      return undefined;
    } else if (segment === null) {
      const rest = path.slice(position + 1);
      return present(value.map((item) => follow(item, rest)));
    } else {
      value = value[segment];
    }
  }
  return value;
}

function* evaluatingPath(template: PathTemplate, scope: Scope, room: Room): Work<Json | Absent> {
  let value = follow(scope, template.steps);
  if (value === undefined) return undefined;
  for (const name of template.filters) {
    if (name === "json") value = yield* writing(value);
    else if (typeof value === "string") value = yield* parsing(room.take(value));
  }
  return typeof value === "string" ? room.take(value) : value;
}

function present(values: (Json | Absent)[]): Json[] {
  return values.filter((value) => value !== undefined);
}
