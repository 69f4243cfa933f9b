/**
 * The `inspect` subcommand: what is frozen in a package, and what it needs to be given.
 *
 * It reads no variable, so its output is the same on every machine.
 */

import { join } from "node:path";
import type { Pipeline } from "../../pipeline.ts";
import {
  type Criterion,
  type Language,
  languagesOf,
  type Model,
  modelsOf,
  type Spec,
  type Tool,
  toolTraits,
  type VariableContract,
  type Workflow,
} from "../../spec/index.ts";
import { canonical } from "../../values/json.ts";
import { VERSION } from "../../version.ts";
import { readDigest } from "../../world/code/files.ts";
import { columns } from "../base/layout.ts";

export async function inspect(pipeline: Pipeline, asJson: boolean): Promise<string> {
  const contract = await contractOf(pipeline);
  return asJson ? canonical(contract) : describe(contract);
}

async function contractOf(pipeline: Pipeline) {
  const spec = pipeline.spec;
  const workflows = workflowsIn(spec, spec, "");
  const interpreters = await Promise.all(
    languagesOf(spec).map((language) => interpreterOf(pipeline, language)),
  );
  return {
    name: spec.name,
    version: spec.version,
    description: spec.description,
    spec_digest: pipeline.digest,
    engine: VERSION,
    input_schema: spec.input_schema,
    output_schema: spec.output_schema,
    limits: { ...spec.limits },
    models: workflows.flatMap((pair) => listedModels(spec, ...pair)),
    variables: spec.variables.map((variable) => ({ ...variable })),
    tools: workflows.flatMap(([prefix, workflow]) =>
      workflow.tools.map((tool) => listedTool(prefix, tool)),
    ),
    criteria: workflows.flatMap(([prefix, workflow]) =>
      criteriaOf(workflow).map((criterion) => ({
        name: prefix + criterion.name,
        kind: criterion.kind,
        required: criterion.required,
        weight: criterion.weight,
      })),
    ),
    renderers: workflows.flatMap((pair) => renderersOf(...pair)),
    ...(spec.files ? { files: spec.files } : {}),
    ...(interpreters.length > 0 ? { interpreters } : {}),
  };
}

/** `detail` is there only where the kind does not say enough. */
function listedTool(prefix: string, tool: Tool) {
  const traits = toolTraits(tool);
  const detail =
    traits.code?.language ?? (traits.handoff ? "handoff" : traits.inline && "model node");
  return {
    name: prefix + tool.name,
    description: tool.description,
    input_schema: tool.input_schema,
    call_kind: tool.call_kind,
    read_only: tool.read_only,
    ...(detail ? { detail } : {}),
  };
}

/** The digest is null if the package has lost the interpreter. */
async function interpreterOf(pipeline: Pipeline, language: Language) {
  const digest = await readDigest(join(pipeline.interpreters ?? "", language)).catch(() => null);
  return { language, digest: digest ?? null };
}

/** A workflow and those below it, each with what a result puts before its names. */
function workflowsIn(spec: Spec, workflow: Workflow, prefix: string): [string, Workflow][] {
  const below = workflow.tools.flatMap((tool) => {
    const key = toolTraits(tool).workflow;
    if (key === undefined) return [];
    const callee = spec.workflows[key] as Workflow;
    return workflowsIn(spec, callee, `${prefix}${tool.name}/`);
  });
  return [[prefix, workflow], ...below];
}

function criteriaOf(workflow: Workflow): Criterion[] {
  return workflow.agent?.judge?.criteria ?? [];
}

function renderersOf(prefix: string, workflow: Workflow) {
  const chosen = workflow.agent?.report?.renderer;
  if (!chosen) return [];
  return [{ tool: prefix + chosen.tool, argument: chosen.argument, named: chosen.named }];
}

function listedModels(spec: Spec, prefix: string, workflow: Workflow) {
  return modelsOf(workflow).map(({ role, model }) =>
    listedModel(spec, prefix + (role === "model" ? "main" : role), model),
  );
}

function listedModel(spec: Spec, role: string, model: Model) {
  const injected = spec.variables.some((variable) => model.name.includes(`\${${variable.name}}`));
  const listed = model.fallback_number ? `${role} fallback ${model.fallback_number}` : role;
  return { role: listed, provider: model.provider, name: model.name, frozen: !injected };
}

function describe(contract: Awaited<ReturnType<typeof contractOf>>): string {
  const facts = [
    ["digest", contract.spec_digest],
    ["engine", contract.engine],
    ["input", canonical(contract.input_schema)],
    ["output", canonical(contract.output_schema)],
    ["limits", canonical(contract.limits)],
  ];
  if (contract.files) facts.push(["files", canonical(contract.files)]);
  const models = contract.models.map((model) => [
    model.role,
    model.provider,
    model.name,
    model.frozen ? "" : "not frozen",
  ]);
  const variables = contract.variables.map((variable) => [
    variable.name,
    traitsOf(variable),
    variable.description,
  ]);
  const tools = contract.tools.map((tool) => [
    tool.name,
    tool.detail ?? tool.call_kind,
    tool.read_only ? "reads" : "writes",
    tool.description,
  ]);
  const criteria = contract.criteria.map((criterion) => [
    criterion.name,
    criterion.kind,
    `weight ${canonical(criterion.weight)}`,
    criterion.required ? "required" : "",
  ]);
  const renderers = contract.renderers.map((renderer) => [
    renderer.tool,
    `takes ${renderer.argument}`,
    renderer.named ? "named by report.renderer" : "recognised by its contract",
  ]);
  const interpreters = (contract.interpreters ?? []).map((interpreter) => [
    interpreter.language,
    interpreter.digest ?? "missing",
  ]);
  const paragraphs = [
    section(`${contract.name} ${contract.version}`, facts),
    contract.description,
    section("Models", models),
    section("Variables", variables),
    section("Tools", tools),
    section("Criteria", criteria),
    renderers.length > 0 ? section("Renderers", renderers) : "",
    interpreters.length > 0 ? section("Interpreters", interpreters) : "",
  ];
  return paragraphs.filter(Boolean).join("\n\n");
}

function traitsOf(variable: VariableContract): string {
  let traits = [variable.required ? "required" : "optional"];
  if (variable.default !== null) traits = [`default ${canonical(variable.default)}`];
  if (variable.secret) traits.push("secret");
  if (variable.scope === "caller") traits.push("per caller");
  return traits.join(", ");
}

function section(title: string, rows: string[][]): string {
  return `${title}\n${columns(rows.length > 0 ? rows : [["none"]])}`;
}
