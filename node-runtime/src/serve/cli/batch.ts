/**
 * The `batch` subcommand: a request a line in, a result a line out, in the same order.
 *
 * Reading, running and writing overlap, so another process can converse with a batch over pipes.
 */

import { UsageError } from "../../errors.ts";
import { lentFunctions } from "../../options.ts";
import type { Pipeline } from "../../pipeline.ts";
import type { Result } from "../../protocol/result.ts";
import type { Spec } from "../../spec/index.ts";
import { canonical, type Json, JsonError, MAX_DEPTH, parse } from "../../values/json.ts";
import { Semaphore } from "../../world/semaphore.ts";
import { type Caller, processCaller } from "../base/caller.ts";
import { printError, printLine } from "../base/console.ts";
import { decode, readLines, STDIN, textLimit } from "../base/reading.ts";
import { fileKeys, type Request, readRequest } from "../base/request.ts";
import { COMPLETED, exitCode, STOPPED } from "../base/status.ts";
import type { Invocation } from "./arguments.ts";
import { ProgressBar } from "./progress-bar.ts";

const MAX_JOBS = 1024;
// How far reading may get ahead of writing, which bounds the results held behind a slow line.
const LINES_AHEAD_PER_JOB = 4;
const NOT_JSON = 'It is not JSON, or is nested too deeply. Write one {"input": ...} a line.';

/** A line's result. `problem` says why the line was not run. */
interface LineResult {
  result: Result<Json>;
  problem: string | null;
}

export async function batch(
  pipeline: Pipeline,
  invocation: Invocation,
  stop: AbortController,
): Promise<number> {
  const jobs = jobCount(invocation.options.get("--jobs") ?? "1");
  const source = invocation.operand ?? STDIN;
  const runner = new Runner(pipeline, jobs, stop.signal);
  const writer = new Writer(new ProgressBar(source), stop);
  const unwritten: Promise<void>[] = [];
  let number = 0;
  let offset = 0;
  try {
    for await (const line of readLines(source, textLimit(pipeline.spec), stop.signal)) {
      number += 1;
      offset += line.length + 1;
      if (/^\uFEFF?[ \t\r]*$/.test(line.toString())) continue;
      unwritten.push(writer.write(unwritten.at(-1), runner.answer(line), number, offset));
      if (unwritten.length >= jobs * LINES_AHEAD_PER_JOB) await unwritten.shift();
    }
  } finally {
    await Promise.all(unwritten);
    writer.bar.clear();
  }
  return stop.signal.aborted ? STOPPED : writer.code;
}

function jobCount(text: string): number {
  if (!/^[0-9]{1,4}$/.test(text) || Number(text) < 1 || Number(text) > MAX_JOBS) {
    throw new UsageError(`--jobs must be a whole number from 1 to ${MAX_JOBS}.`);
  }
  return Number(text);
}

/** Runs at most `jobs` lines at once, and the lines of one session one after another. */
class Runner {
  readonly #pipeline: Pipeline;
  readonly #stop: AbortSignal;
  readonly #caller: Caller;
  readonly #slots: Semaphore;
  readonly #latest = new Map<string, Promise<Result<Json>>>();

  constructor(pipeline: Pipeline, jobs: number, stop: AbortSignal) {
    this.#pipeline = pipeline;
    this.#stop = stop;
    this.#caller = processCaller(pipeline.spec);
    this.#slots = new Semaphore(jobs);
    pipeline.checkVariables(this.#caller.env);
    lentFunctions(pipeline.spec, pipeline.tools);
  }

  async answer(line: Buffer): Promise<LineResult> {
    if (line.length > textLimit(this.#pipeline.spec)) {
      return { result: this.#pipeline.refuseInput("input_too_large"), problem: "It is too long." };
    }
    try {
      const request = readLine(this.#pipeline.spec, line);
      return { result: await this.#runInTurn(request), problem: null };
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      return { result: this.#pipeline.refuseInput("input_not_json"), problem: error.message };
    }
  }

  async #runInTurn(request: Request): Promise<Result<Json>> {
    const session = request.session;
    if (session === undefined) return this.#run(request, undefined);
    const turn = this.#run(request, this.#latest.get(session));
    this.#latest.set(session, turn);
    try {
      return await turn;
    } finally {
      if (this.#latest.get(session) === turn) this.#latest.delete(session);
    }
  }

  async #run(request: Request, previous: Promise<Result<Json>> | undefined): Promise<Result<Json>> {
    if (previous !== undefined) await Promise.allSettled([previous]);
    // After a stop, a line that waits still runs, and so gets its result `cancelled`.
    return this.#slots.hold(undefined, () =>
      this.#pipeline.run(request.input, {
        session: request.session,
        caller: request.caller ?? this.#caller.name,
        env: this.#caller.env,
        files: request.files,
        signal: this.#stop,
      }),
    );
  }
}

function readLine(spec: Spec, line: Buffer): Request {
  const text = decode(line);
  if (text === null) throw new UsageError("It is not UTF-8. Save the file as UTF-8.");
  try {
    return readRequest(parse(text, MAX_DEPTH + 1), ["session", "caller", ...fileKeys(spec)]);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    throw new UsageError(NOT_JSON);
  }
}

/** Prints each answer once the one before it is printed, and stops the batch if it cannot. */
class Writer {
  readonly bar: ProgressBar;
  code = COMPLETED;
  readonly #stop: AbortController;
  #open = true;

  constructor(bar: ProgressBar, stop: AbortController) {
    this.bar = bar;
    this.#stop = stop;
  }

  async write(
    previous: Promise<void> | undefined,
    answer: Promise<LineResult>,
    number: number,
    offset: number,
  ): Promise<void> {
    const { result, problem } = await answer;
    await previous;
    if (!this.#open) return;
    this.bar.clear();
    if (problem !== null) printError(`line ${number}: ${problem}`);
    this.#open = await printLine(canonical(result));
    if (!this.#open) this.#stop.abort();
    const code = exitCode(result);
    if (code !== COMPLETED && this.code !== STOPPED) this.code = code;
    this.bar.advance(offset, code === COMPLETED);
  }
}
