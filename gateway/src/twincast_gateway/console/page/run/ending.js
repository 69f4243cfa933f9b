// How a run ended: its answer or its error, its reports and files, and what is known of its writes.

import { button, codeBlock, element } from "../dom.js";
import { words } from "../words/index.js";
import { file } from "./files.js";
import { drawMarkdown } from "./markdown.js";
import { report } from "./report.js";

const WOULD_END_ALIKE = ["completed", "invalid_input", "policy_blocked", "outcome_unknown"];

export function ending(run) {
  const unknown = run.tools_used.filter(({ status }) => status === "unknown");
  const names = [...new Set(unknown.map(({ name }) => name))].join(", ");
  const hasStopped = run.state === "finished" && run.stop_reason !== "completed";
  return [
    names && element("p.warning", words.mayHaveHappened(names)),
    hasStopped &&
      run.writes.length > 0 &&
      element("p.warning", words.didHappen(run.writes.join(", "))),
    ...(run.result === null ? erased(run) : kept(run)),
  ].filter(Boolean);
}

/** Never after a write that did or may have happened, since the next run would send it again. */
export function isWorthRetrying({ state, stop_reason: reason, warning, writes, unsure }) {
  const mayHaveWritten = warning || writes.length > 0 || unsure.length > 0;
  return state === "finished" && !WOULD_END_ALIKE.includes(reason) && !mayHaveWritten;
}

function erased({ error_code: code }) {
  return [element("p.soft", code && element("code", code), words.erased)];
}

function kept(run) {
  const { output, error, draft, artifacts, pending } = run.result;
  if (pending && error.code !== "not_configured") return [];
  return [
    output && answer(output),
    error && failure(error, run),
    draft && element("details", element("summary", words.rejectedAnswer), answer(draft)),
    ...artifacts.map(artifact),
  ];
}

/** The snapshot words an error in English. Another language puts its own sentence first. */
function failure({ code, message }, { stop_reason: reason, warning }) {
  const guard = /^(input|output)_denied$/.test(code) && message.match(/guards\[(\d+)\]/);
  // The warning stands above.
  const sentences = guard
    ? [words.guardStops[code], words.guardAdvice(Number(guard[1]) + 1)]
    : [words.refusals[code] ?? words.stops[reason], message.replace(warning ?? "", "").trim()];
  return element("p.failure", element("code", code), sentences.filter(Boolean).join("\n"));
}

function answer({ text, json }) {
  return json === undefined ? drawMarkdown(element("div.answer.markdown"), text) : codeBlock(json);
}

function artifact(each) {
  if (each.content === undefined) {
    return element(
      "div.file",
      element("p", element("b", each.title), element("small", words.expired)),
    );
  }
  return each.encoding ? file(each) : report(each);
}

/** Only a page on https or on this machine may use the clipboard. */
export function copyButton(output) {
  if (!output || !navigator.clipboard) return null;
  const copy = button("button.quiet", words.copy, () =>
    navigator.clipboard.writeText(output.text ?? output.json).then(
      () => copy.replaceChildren(words.copied),
      () => copy.replaceChildren(words.notCopied),
    ),
  );
  copy.onblur = () => copy.replaceChildren(words.copy);
  return copy;
}
