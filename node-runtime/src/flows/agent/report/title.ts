/** Asks for a report's title. The model sees no earlier turn, so none can shape it. */

import { compute } from "../../../core/compute.ts";
import { Stop } from "../../../core/endings.ts";
import type { Frame } from "../../../core/frame.ts";
import { askModel } from "../../../core/model.ts";
import { screenedText } from "../../../core/output.ts";
import { fromUser } from "../../../protocol/providers/messages.ts";
import type { ReportFlow } from "../../../spec/index.ts";
import { canonical } from "../../../values/json.ts";
import { replace } from "../../../values/regex.ts";
import { asText, render } from "../../../values/template.ts";
import { length, lower, trim } from "../../../values/text.ts";
import { collecting, type Work } from "../../../values/work.ts";
import type { Dialogue } from "../dialogue.ts";
import { type Naming, namesAnother, settleNaming } from "./people.ts";
import { has } from "./reading.ts";
import type { Table } from "./rows.ts";

const NOT_FATAL = ["model_error", "budget_exceeded"];

/** The title, or empty text if there is no usable one. The report is made either way. */
export async function writeTitle(
  frame: Frame,
  flow: ReportFlow,
  request: string,
  dialogue: Dialogue,
  table: Table,
): Promise<string | Stop> {
  const titling = flow.titling;
  const question = dialogue.question;
  const caller = asText(frame.run.facts.caller);
  // With no caller, the rows cannot have been narrowed to the caller's own.
  const people = caller === frame.wording.say("anonymous") ? undefined : titling.people;
  const naming = people
    ? await compute(frame, settleNaming(people, caller, request, question, table.rows))
    : null;
  if (naming instanceof Stop) return naming;
  const firstRows = canonical(table.rows.slice(0, titling.rows));
  const scope = {
    caller,
    question: naming?.question ?? question,
    count: table.rows.length,
    rows: frame.wording.shortened(firstRows, flow.text_characters),
  };
  const message = fromUser(render(titling.question, scope));
  const use = dialogue.use("title", flow.model);
  const reply = await askModel(frame, use, titling.system, [message], []);
  if (reply instanceof Stop) return NOT_FATAL.includes(reply.reason) ? "" : reply;
  return compute(frame, usable(frame, flow, reply.text, [request, question], naming));
}

/** A title that only repeats what was asked is of no use. */
function* usable(
  frame: Frame,
  flow: ReportFlow,
  written: string,
  asked: string[],
  naming: Naming | null,
): Work<string> {
  const [title = "", ...echoes] = yield* collecting([written, ...asked], (text) =>
    tidied(flow, text),
  );
  if (echoes.map(lower).includes(lower(title)) || (yield* has(flow.titling.refused, title)))
    return "";
  const [people, caller] = [flow.titling.people, asText(frame.run.facts.caller)];
  if (people && naming && (yield* namesAnother(people, caller, naming, title))) return "";
  return (yield* screenedText(frame, title)) ?? "";
}

function* tidied(flow: ReportFlow, original: string): Work<string> {
  let text = original;
  if (length(trim(text)) > flow.titling.characters || (yield* has(flow.markup, text))) return "";
  for (const pattern of flow.titling.noise) text = replace(pattern, "i", trim(text), () => "");
  return trim(text);
}
