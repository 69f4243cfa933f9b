/**
 * Puts the tool calls of a chat completion together, however its server numbers their fragments.
 *
 * By the format, a call's first fragment has its index, id and name, and the others add arguments
 * under that index. `shared-fixtures/providers/calls.yaml` has the ways in which servers depart
 * from that.
 */

import { countAt, jsonIn, textAt, valueAt } from "../../values/fields.ts";
import type { Json } from "../../values/json.ts";
import { writing } from "../../values/large-json.ts";
import { asText } from "../../values/template.ts";
import { trim } from "../../values/text.ts";
import { collecting, type Work } from "../../values/work.ts";
import type { ToolCall } from "../effects.ts";
import { Arguments } from "./arguments.ts";

// What a model's own template leaves around a name. No tool's name holds these characters.
const AROUND_NAME = /^(?:functions|default_api)[.:]|<\|[\s\S]*/g;

/** What may be a call. `index` is that of its first fragment. */
class Draft {
  readonly index: number | null;
  id = "";
  name = "";
  arguments = new Arguments();
  extraContent: Json = null;

  constructor(index: number | null) {
    this.index = index;
  }

  add(fragment: Json): void {
    this.id ||= textAt(fragment, "id");
    const name = textAt(fragment, "function", "name");
    this.name = name.startsWith(this.name) ? name : this.name + name;
    const written = valueAt(fragment, "function", "arguments");
    if (written !== null && written !== "") this.arguments.pieces.push(asText(written));
    this.extraContent = valueAt(fragment, "extra_content") ?? this.extraContent;
  }

  *call(): Work<ToolCall> {
    const name = trim(this.name.replace(AROUND_NAME, ""));
    const call: ToolCall = { id: this.id, name, arguments: yield* this.arguments.text() };
    if (this.extraContent !== null) call.opaque = { extra_content: this.extraContent };
    return call;
  }
}

/** The calls of one reply. In doubt a fragment begins a draft, and the end decides. */
export class Calls {
  readonly #whole: Draft[] = [];
  readonly #drafts: Draft[] = [];
  readonly #byIndex = new Map<number, Draft>();
  readonly #byId = new Map<string, Draft>();

  /** A call of a reply that is not streamed stands as it is. */
  addWhole(call: Json): void {
    const draft = new Draft(null);
    draft.add(call);
    this.#whole.push(draft);
  }

  *addFragment(fragment: Json): Work<void> {
    const [index, givenId] = [countAt(fragment, "index"), textAt(fragment, "id")];
    let draft = this.#nearest(index, givenId, textAt(fragment, "function", "name"));
    if (draft === null || (yield* this.#beginsAnother(draft, fragment))) draft = this.#open(index);
    draft.add(fragment);
    if (index !== null) this.#byIndex.set(index, draft);
    if (givenId) this.#byId.set(givenId, draft);
  }

  *finished(): Work<ToolCall[]> {
    if (this.#whole.length > 0) return yield* collecting(this.#whole, (draft) => draft.call());
    const drafts: Draft[] = [];
    let alike: Draft[] = [];
    for (const [at, draft] of this.#drafts.entries()) {
      alike.push(draft);
      const next = this.#drafts[at + 1];
      if (next?.index === draft.index && next.name === draft.name) continue;
      for (const each of yield* joined(alike)) drafts.push(each);
      alike = [];
    }
    return yield* withoutRepeats(drafts);
  }

  #open(index: number | null): Draft {
    const draft = new Draft(index);
    this.#drafts.push(draft);
    return draft;
  }

  /** The draft that a fragment may belong to: that of its id or its index, else the last. */
  #nearest(index: number | null, givenId: string, name: string): Draft | null {
    const atIndex = index === null ? null : (this.#byIndex.get(index) ?? null);
    const withId = this.#byId.get(givenId);
    if (withId && atIndex?.id !== givenId) return withId;
    if (atIndex || (index !== null && (givenId || name))) return atIndex;
    return this.#drafts.at(-1) ?? null;
  }

  *#beginsAnother(draft: Draft, fragment: Json): Work<boolean> {
    const [index, givenId] = [countAt(fragment, "index"), textAt(fragment, "id")];
    const name = textAt(fragment, "function", "name");
    const hasNewId = givenId !== "" && !["", givenId].includes(draft.id);
    if (!name || !draft.name) return hasNewId && (yield* draft.arguments.isClosed());
    if (hasNewId || (index !== null && !this.#byIndex.has(index))) return true;
    if (name === draft.name) return yield* draft.arguments.isClosed();
    return draft.arguments.pieces.length > 0 || (index === null && !givenId);
  }
}

/** Neighbours with one index and name are one call if their arguments only close together. */
function* joined(drafts: Draft[]): Work<Draft[]> {
  const whole: Draft[] = [];
  let [waiting, together]: [Draft[], Arguments] = [[], new Arguments()];
  for (const draft of drafts) {
    waiting.push(draft);
    for (const piece of draft.arguments.pieces) together.pieces.push(piece);
    if (yield* together.isClosed()) {
      const first = waiting[0] as Draft;
      first.arguments = together;
      whole.push(first);
      [waiting, together] = [[], new Arguments()];
    }
  }
  return whole.concat(waiting);
}

/** A call is made once, however often it comes under one id or, lacking one, at one index. */
function* withoutRepeats(drafts: Draft[]): Work<ToolCall[]> {
  const calls: ToolCall[] = [];
  const latest = new Map<string, [number | null, ToolCall]>();
  const seen = new Map<string, ToolCall>();
  for (const draft of drafts) {
    const call = yield* draft.call();
    const value = yield* jsonIn(call.arguments);
    const key = JSON.stringify([call.id || draft.index, call.name]);
    const whole = key + (value == null ? call.arguments : yield* writing(value));
    let [index, earlier] = latest.get(key) ?? [null, undefined];
    // Empty arguments stand for those that come before or after them.
    const placeholders = index === draft.index ? ["", "{}"] : [""];
    if (earlier && placeholders.includes(earlier.arguments) && call.arguments) {
      earlier.arguments = call.arguments;
    } else if (!(earlier && placeholders.includes(call.arguments))) {
      earlier = seen.get(whole);
    }
    seen.set(whole, earlier ?? call);
    if (earlier && call.opaque) earlier.opaque = call.opaque;
    if (!earlier && (call.name || call.arguments)) {
      calls.push(call);
      latest.set(key, [draft.index, call]);
    }
  }
  return calls;
}
