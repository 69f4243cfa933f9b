/** The `render` kind of tool: puts a payload into a template. It stores and fetches nothing. */

import { fault } from "../../protocol/effects.ts";
import type { RenderCall } from "../../spec/index.ts";
import { jsonIn, textAt } from "../../values/fields.ts";
import type { Json } from "../../values/json.ts";
import { writing } from "../../values/large-json.ts";
import { validating } from "../../values/schema.ts";
import type { Work } from "../../values/work.ts";
import { compute } from "../compute.ts";
import { Stop } from "../endings.ts";
import type { Frame } from "../frame.ts";
import { failure, type Outcome, stopped } from "./outcome.ts";

// JSON has these only inside strings, where their escapes mean nothing to an HTML parser.
const UNSAFE_IN_SCRIPT = /[<>&'`\u2028\u2029]/g;

export async function callRender(frame: Frame, call: RenderCall, args: Json): Promise<Outcome> {
  const outcome = await compute(frame, fill(frame, call, textAt(args, call.argument)));
  return outcome instanceof Stop ? stopped("error", outcome) : outcome;
}

function* fill(frame: Frame, call: RenderCall, text: string): Work<Outcome> {
  if (Buffer.byteLength(text) > call.bytes) {
    return failure(frame, fault("payload_size", { bytes: call.bytes }));
  }
  const payload = yield* jsonIn(text);
  if (payload === undefined) return failure(frame, fault("not_json"));
  const errors = yield* validating(call.schema, payload);
  if (errors.length > 0) {
    return failure(frame, fault("payload_shape", { errors: frame.wording.schemaErrors(errors) }));
  }
  const data = (yield* writing(payload)).replace(
    UNSAFE_IN_SCRIPT,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return { status: "ok", value: { html: call.before + data + call.after } };
}
