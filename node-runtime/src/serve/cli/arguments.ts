/**
 * The command line as a table, with the parser and the help text that follow from it.
 *
 * No argument library is used, because no two of them accept and say the same things.
 */

import { UsageError } from "../../errors.ts";
import type { Spec } from "../../spec/index.ts";
import { columns } from "../base/layout.ts";

/** A command's option. `value` names its value in the help, and is empty for a switch. */
interface Option {
  name: string;
  value: string;
  help: string;
}

/** A subcommand. `operand` is in brackets if it may be left out, and empty if there is none. */
interface Command {
  name: string;
  operand: string;
  help: string;
  options: Option[];
}

/**
 * A parsed command line. A switch that was given is in `options`, with an empty value.
 *
 * `files` has the value of each `--file`, the one option that may be repeated.
 */
export interface Invocation {
  command: string;
  operand?: string;
  options: Map<string, string>;
  files?: string[];
}

const AS_JSON = { name: "--json", value: "", help: "Print the whole result as JSON." };
const ARTIFACTS = {
  name: "--artifacts",
  value: "DIR",
  help: "Save the run's reports and files in DIR.",
};
const TOOLS = {
  name: "--tools",
  value: "MODULE",
  help: "Take the workflow's host functions from MODULE.",
};

const COMMANDS: Command[] = [
  {
    name: "run",
    operand: "[INPUT | -]",
    help: "Run once, on INPUT or on standard input.",
    options: [
      AS_JSON,
      { name: "--file", value: "PATH", help: "Give the run a file. It may be repeated." },
      { name: "--session", value: "ID", help: "The conversation that the run belongs to." },
      { name: "--caller", value: "ID", help: "Who is asking. Default: TWINCAST_CALLER." },
      { name: "--journal", value: "FILE", help: "Record the run's effects in FILE." },
      ARTIFACTS,
      TOOLS,
    ],
  },
  {
    name: "batch",
    operand: "FILE.jsonl | -",
    help: 'Run each {"input": ...} line, and print a result a line.',
    options: [
      { name: "--jobs", value: "N", help: "How many lines run at once. Default: 1." },
      TOOLS,
    ],
  },
  {
    name: "mcp",
    operand: "",
    help: "Serve the MCP tool run_workflow, by default over stdio.",
    options: [
      { name: "--http", value: "HOST:PORT", help: "Serve Streamable HTTP at /mcp instead." },
      TOOLS,
    ],
  },
  {
    name: "inspect",
    operand: "",
    help: "Show the variables, tools, criteria and digest.",
    options: [{ name: "--json", value: "", help: "Print them as JSON." }],
  },
  {
    name: "doctor",
    operand: "",
    help: "Check the variables, endpoints, MCP servers and interpreters.",
    options: [
      { name: "--json", value: "", help: "Print the findings as JSON." },
      { name: "--code", value: "", help: "Only start the interpreters, which needs no network." },
    ],
  },
  {
    name: "replay",
    operand: "JOURNAL",
    help: "Run again from a journal, with no network and no variables.",
    options: [AS_JSON, ARTIFACTS],
  },
  {
    name: "resume",
    operand: "JOURNAL",
    help: "Go on with a paused or interrupted run.",
    options: [
      { name: "--approve", value: "", help: "Allow the call that the run paused at." },
      { name: "--deny", value: "", help: "Refuse that call, and let the run go on." },
      AS_JSON,
      ARTIFACTS,
      TOOLS,
    ],
  },
];

// "-", "-5" and "- a list item" are operands.
const OPTION = /^--?[A-Za-z]/;

/** A request for help is the command `--help`, whose operand is the command asked about. */
export function parseArguments(program: string, argv: string[]): Invocation {
  if (argv.length === 0 || argv[0] === "-h" || argv[0] === "--help") {
    return { command: "--help", options: new Map() };
  }
  if (argv[0] === "--version") return { command: "--version", options: new Map() };
  for (const command of COMMANDS) {
    if (command.name === argv[0]) return parseCommand(program, command, argv.slice(1));
  }
  const names = COMMANDS.map((command) => command.name).join(", ");
  throw new UsageError(`There is no command '${argv[0]}'. The commands are: ${names}.`);
}

export function helpText(spec: Spec, topic: string | undefined): string {
  const program = spec.package.command;
  for (const command of COMMANDS) {
    if (command.name === topic) return commandHelp(program, command);
  }
  const rows = COMMANDS.map((command) => [`${command.name} ${command.operand}`, command.help]);
  const switches = [
    ["--help", "Show help."],
    ["--version", "Show the version."],
  ];
  const paragraphs = [
    `Usage: ${program} COMMAND [OPTIONS]`,
    spec.description,
    `Commands:\n${columns(rows)}`,
    `Options:\n${columns(switches)}`,
    "Exit codes: 0 completed, 1 another stop reason, 2 wrong usage, 3 approval required.",
  ];
  return paragraphs.filter(Boolean).join("\n\n");
}

function parseCommand(program: string, command: Command, words: string[]): Invocation {
  const usage = `\n${usageLine(program, command)}`;
  const operands: string[] = [];
  const options = new Map<string, string>();
  const files: string[] = [];
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === "--") {
      operands.push(...rest);
      break;
    }
    if (word === "-h" || word === "--help") {
      return { command: "--help", operand: command.name, options: new Map() };
    }
    if (!OPTION.test(word)) {
      operands.push(word);
      continue;
    }
    const [name, value] = takeOption(command, word, rest, usage);
    if (name === "--file") files.push(value);
    else options.set(name, value);
  }

  if (operands.length > 0 && !command.operand) {
    throw new UsageError(`${command.name} takes no argument, but got '${operands[0]}'.${usage}`);
  }
  if (operands.length > 1) {
    throw new UsageError(`${command.name} takes one argument. Quote text that has spaces.${usage}`);
  }
  if (operands.length === 0 && command.operand && !command.operand.startsWith("[")) {
    throw new UsageError(`${command.name} needs ${command.operand}.${usage}`);
  }
  return { command: command.name, operand: operands[0], options, files };
}

function takeOption(
  command: Command,
  word: string,
  rest: string[],
  usage: string,
): [string, string] {
  const equals = word.includes("=");
  const name = equals ? word.slice(0, word.indexOf("=")) : word;
  let value = word.slice(name.length + 1);
  const option = command.options.find((option) => option.name === name);
  if (option === undefined) {
    throw new UsageError(`${command.name} has no option '${name}'.${usage}`);
  }
  if (!option.value) {
    if (equals) throw new UsageError(`${name} takes no value.${usage}`);
    return [name, ""];
  }
  if (!equals && !OPTION.test(rest[0] ?? "")) value = rest.shift() ?? "";
  if (!value) throw new UsageError(`${name} needs a value.${usage}`);
  return [name, value];
}

function commandHelp(program: string, command: Command): string {
  const rows = command.options.map((option) => [`${option.name} ${option.value}`, option.help]);
  rows.push(["--help", "Show help."]);
  return `${usageLine(program, command)}\n\n${command.help}\n\nOptions:\n${columns(rows)}`;
}

function usageLine(program: string, command: Command): string {
  const words = ["Usage:", program, command.name, command.operand];
  for (const option of command.options) {
    words.push(option.value ? `[${option.name} ${option.value}]` : `[${option.name}]`);
  }
  return words.filter(Boolean).join(" ");
}
