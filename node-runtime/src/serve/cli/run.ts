/** The subcommands that give one result: `run`, `replay` and `resume`. */

import { UsageError } from "../../errors.ts";
import type { Pipeline } from "../../pipeline.ts";
import type { Result } from "../../protocol/result.ts";
import type { Spec } from "../../spec/index.ts";
import { canonical, type Json, JsonError, parse } from "../../values/json.ts";
import { printable } from "../../values/text.ts";
import { prepareFolder, saveArtifacts } from "../base/artifacts.ts";
import { processCaller } from "../base/caller.ts";
import { printError, printLine } from "../base/console.ts";
import { decode, readChunks, STDIN, textLimit } from "../base/reading.ts";
import { COMPLETED, exitCode, resultText, STOPPED } from "../base/status.ts";
import type { Invocation } from "./arguments.ts";
import { approver, Watcher } from "./terminal.ts";

const NO_INPUT = "run needs an input. Give it as an argument, or pipe it in.";

export async function run(
  pipeline: Pipeline,
  invocation: Invocation,
  stop: AbortController,
): Promise<number> {
  prepareFolder(invocation.options.get("--artifacts"));
  const watcher = new Watcher(invocation.options.has("--json"));
  const result = await obtainResult(pipeline, invocation, watcher, stop.signal);
  return present(pipeline, invocation, watcher, result);
}

export async function replay(pipeline: Pipeline, invocation: Invocation): Promise<number> {
  prepareFolder(invocation.options.get("--artifacts"));
  const watcher = new Watcher(invocation.options.has("--json"));
  const result = await pipeline.replay(invocation.operand ?? "", (event) => watcher.show(event));
  return present(pipeline, invocation, watcher, result);
}

export async function resume(
  pipeline: Pipeline,
  invocation: Invocation,
  stop: AbortController,
): Promise<number> {
  const approves = invocation.options.has("--approve");
  const denies = invocation.options.has("--deny");
  if (approves && denies) throw new UsageError("Give either --approve or --deny.");
  prepareFolder(invocation.options.get("--artifacts"));
  const watcher = new Watcher(invocation.options.has("--json"));
  const result = await pipeline.resume(invocation.operand ?? "", {
    approve: approves || denies ? approves : approver(pipeline.spec, stop.signal),
    env: processCaller(pipeline.spec).env,
    on_event: (event) => watcher.show(event),
    signal: stop.signal,
  });
  return present(pipeline, invocation, watcher, result);
}

async function present(
  pipeline: Pipeline,
  invocation: Invocation,
  watcher: Watcher,
  result: Result<Json>,
): Promise<number> {
  await watcher.endLine();
  const code = exitCode(result);
  const asJson = invocation.options.has("--json");
  const folder = invocation.options.get("--artifacts");
  const saved = saveArtifacts(result.artifacts ?? [], folder, asJson);
  if (asJson) return (await printLine(canonical(result))) && saved ? code : STOPPED;
  const text = resultText(result, pipeline.spec.output_kind);
  if (code !== COMPLETED) {
    printError(text + howToResume(pipeline.spec, result));
    return code;
  }
  return (watcher.hasAnswer || (await printLine(text))) && saved ? code : STOPPED;
}

function howToResume(spec: Spec, { pending }: Result<Json>): string {
  if (!pending) return "";
  return (
    `\nArguments: ${printable(canonical(pending.args))}` +
    `\nJournal: ${pending.journal}` +
    `\nAnswer with: ${spec.package.command} resume JOURNAL --approve (or --deny)`
  );
}

async function obtainResult(
  pipeline: Pipeline,
  invocation: Invocation,
  watcher: Watcher,
  stop: AbortSignal,
): Promise<Result<Json>> {
  const options = invocation.options;
  const caller = processCaller(pipeline.spec);
  pipeline.checkVariables(caller.env);
  const text = await readInput(invocation.operand, textLimit(pipeline.spec), stop);
  if (text === null) return pipeline.refuseInput("input_too_large");
  let value: Json;
  try {
    value = pipeline.spec.input_kind === "text" ? text : parse(text);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    return pipeline.refuseInput("input_not_json");
  }
  return pipeline.run(value, {
    session: options.get("--session"),
    caller: options.get("--caller") ?? caller.name,
    env: caller.env,
    journal: options.get("--journal"),
    approve: invocation.operand === STDIN ? null : approver(pipeline.spec, stop),
    files: invocation.files,
    on_event: (event) => watcher.show(event),
    signal: stop,
  });
}

/** The operand or standard input. Null when that has more than `limit` bytes. */
async function readInput(
  operand: string | undefined,
  limit: number,
  stop: AbortSignal,
): Promise<string | null> {
  if (operand !== undefined && operand !== STDIN) return operand;
  if (operand === undefined && process.stdin.isTTY) throw new UsageError(NO_INPUT);
  const chunks = [];
  let length = 0;
  for await (const chunk of readChunks(STDIN, stop)) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > limit) return null;
  }
  if (stop.aborted) {
    throw new UsageError("Interrupted before the end of the input, so nothing was run.");
  }
  if (operand === undefined && length === 0) throw new UsageError(NO_INPUT);
  const text = decode(Buffer.concat(chunks));
  if (text === null) throw new UsageError("Standard input is not UTF-8. Convert it to UTF-8.");
  // `echo hi |` gives the same run as the argument `hi`, on every platform.
  return text.replaceAll("\r\n", "\n").replace(/\n$/, "");
}
