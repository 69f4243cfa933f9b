/** The top level of a snapshot. */

import type { Language } from "./code.ts";
import { codeOf } from "./judge.ts";
import type { Corpus } from "./rag.ts";
import type { TextTemplate } from "./templates.ts";
import { type Tool, toolTraits } from "./tools.ts";
import type { Workflow } from "./workflow.ts";

/** What a `${NAME}` must be. With `base_url` it begins a URL, so it is an http(s) address. */
export type VariableContract = {
  name: string;
  description: string;
  secret: boolean;
  required: boolean;
  default: string | null;
  scope: "process" | "caller";
  base_url: boolean;
};

/** The names and metadata of the wheel and the tarball. */
export type Package = {
  pypi: string;
  npm: string;
  module: string;
  command: string;
  license: string | null;
  authors: string[];
  url: string | null;
  mcp_name: string | null;
  engine: "bundled" | "dependency";
};

/** What provides the commands of MCP children: `NAME==VERSION` and `NAME@VERSION`. */
export type ServerPackages = { pypi: string[]; npm: string[] };

/** Every engine from `minimum` on runs the snapshot. */
export type EngineRange = { minimum: string };

/** The limits on size that no workflow can change. */
export type Bounds = {
  input_bytes: number;
  response_bytes: number;
  shown_result_characters: number;
  shown_error_characters: number;
  shown_schema_errors: number;
  each_items: number;
};

/** The files that a run takes. `accept` has media types, in which `*` stands for any half. */
export type FileRule = { accept: string[]; max: number; bytes: number; total_bytes: number };

/**
 * A whole snapshot: the top workflow, and all that it needs.
 *
 * `reads_clock` is true when there is code, or some template mentions `run.now`. `wording` holds
 * every sentence that an engine shows to a model or puts in a result. `workflows` holds the
 * sub-workflows of every depth, each once. `corpora` comes last in the file, so that an engine can
 * start without reading it.
 *
 * `revision` says which of the engine's rules for making requests the snapshot was built for, so
 * that a run which an earlier engine paused asks for the same effects. Without it, it is 1.
 */
export type Spec = Workflow & {
  format: number;
  revision?: number;
  engine: EngineRange;
  version: string;
  description: string;
  package: Package;
  server_packages: ServerPackages;
  variables: VariableContract[];
  reads_clock: boolean;
  bounds: Bounds;
  files?: FileRule;
  workflows: Record<string, Workflow>;
  wording: Record<string, TextTemplate>;
  corpora: Record<string, Corpus>;
};

/** The languages of all the code in a snapshot, sorted. Each needs its interpreter. */
export function languagesOf(spec: Spec): Language[] {
  const languages = new Set<Language>();
  for (const workflow of [spec, ...Object.values(spec.workflows)]) {
    for (const { code } of workflow.tools.map(toolTraits)) {
      if (code) languages.add(code.language);
    }
    for (const code of workflow.agent?.judge?.criteria.map(codeOf) ?? []) {
      if (code) languages.add(code.language);
    }
  }
  return [...languages].sort();
}

/** The functions that an application must lend, each with a tool that calls it, by name. */
export function hostFunctions(spec: Spec): Map<string, Tool> {
  const functions = new Map<string, Tool>();
  for (const workflow of [spec, ...Object.values(spec.workflows)]) {
    for (const tool of workflow.tools) {
      const { host } = toolTraits(tool);
      if (host) functions.set(host.function, tool);
    }
  }
  return new Map([...functions].sort(([left], [right]) => (left < right ? -1 : 1)));
}
