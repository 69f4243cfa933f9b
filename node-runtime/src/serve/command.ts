/** The entry point of a package's command. A subcommand is loaded only when it is chosen. */

import { debugging, logCause } from "../debug.ts";
import { UsageError } from "../errors.ts";
import type { Pipeline } from "../pipeline.ts";
import { printError, printLine, stopOnSignals } from "./base/console.ts";
import { COMPLETED, STOPPED, WRONG_USAGE } from "./base/status.ts";
import { helpText, type Invocation, parseArguments } from "./cli/arguments.ts";

const SECONDS_FOR_TOOLS_TO_END = 0.25;

export async function main(
  buildPipeline: () => Pipeline,
  argv: string[] = process.argv.slice(2),
): Promise<number> {
  // This is how an MCP host starts a server that is configured by its name alone.
  const words = argv.length === 0 && !process.stdin.isTTY ? ["mcp"] : argv;
  try {
    const pipeline = buildPipeline();
    const invocation = parseArguments(pipeline.spec.package.command, words);
    return await execute(pipeline, invocation);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    if (error.cause !== undefined) {
      // Only a damaged spec.json has a cause, and a snapshot holds no secret.
      debugging(process.env, "start", String, () => logCause("cause", error.cause));
    }
    printError(error.message);
    return WRONG_USAGE;
  }
}

/** Carries out one invocation, then closes the pipeline. */
function execute(pipeline: Pipeline, invocation: Invocation): Promise<number> {
  const stop = new AbortController();
  return stopOnSignals(stop, async () => {
    try {
      return await dispatch(pipeline, invocation, stop);
    } finally {
      await pipeline.close();
      // The functions' module may hold a pool or a timer, which would keep Node running.
      if (invocation.options.has("--tools")) {
        setTimeout(() => process.exit(), SECONDS_FOR_TOOLS_TO_END * 1000).unref();
      }
    }
  });
}

async function dispatch(
  pipeline: Pipeline,
  invocation: Invocation,
  stop: AbortController,
): Promise<number> {
  const spec = pipeline.spec;
  const module = invocation.options.get("--tools");
  if (module !== undefined) {
    const { loadFunctions } = await import("./base/functions.ts");
    pipeline.tools = await loadFunctions(spec, module);
  }
  let text: string;
  switch (invocation.command) {
    case "run": {
      const { run } = await import("./cli/run.ts");
      return run(pipeline, invocation, stop);
    }
    case "replay": {
      const { replay } = await import("./cli/run.ts");
      return replay(pipeline, invocation);
    }
    case "resume": {
      const { resume } = await import("./cli/run.ts");
      return resume(pipeline, invocation, stop);
    }
    case "batch": {
      const { batch } = await import("./cli/batch.ts");
      return batch(pipeline, invocation, stop);
    }
    case "doctor": {
      const { doctor } = await import("./doctor/checks.ts");
      return doctor(pipeline, invocation, stop);
    }
    case "mcp": {
      const address = invocation.options.get("--http");
      if (address !== undefined) {
        const { serveHttp } = await import("./mcp/http.ts");
        return serveHttp(pipeline, address, stop);
      }
      const { serveStdio } = await import("./mcp/stdio.ts");
      return serveStdio(pipeline, stop);
    }
    case "inspect": {
      const { inspect } = await import("./cli/inspect.ts");
      text = await inspect(pipeline, invocation.options.has("--json"));
      break;
    }
    case "--version":
      text = `${spec.package.command} ${spec.version}`;
      break;
    default:
      text = helpText(spec, invocation.operand);
  }
  return (await printLine(text)) ? COMPLETED : STOPPED;
}
