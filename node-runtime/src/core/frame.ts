/**
 * Frames: the state of a workflow while it runs, and the branches that run side by side in it.
 *
 * A frame does one thing at a time. For concurrent work it forks: each branch has its own steps,
 * ledger and events, and reads the frame as it stood at the fork. When all have ended, they are
 * merged in the order of the fork. So timing changes no result.
 */

import type { Deltas } from "../protocol/deltas.ts";
import type { Deadline, Turn, World } from "../protocol/effects.ts";
import type { Event, Listener, Stage } from "../protocol/events.ts";
import type { Contents, File } from "../protocol/files.ts";
import type { Artifact, ToolStatus } from "../protocol/result.ts";
import { Steps } from "../protocol/steps.ts";
import type { Wording } from "../protocol/wording.ts";
import type { Snapshot } from "../snapshot.ts";
import { type Tool, toolTraits, type Workflow } from "../spec/index.ts";
import type { Json, JsonObject } from "../values/json.ts";
import { type Ending, Stop, type Unsuccessful } from "./endings.ts";
import { Ledger } from "./ledger.ts";
import { Turns } from "./turns.ts";

/**
 * What all the frames of a run share.
 *
 * `facts` is what templates know as `run`. `runWorkflow` lets a tool run a sub-workflow, though
 * the flows that do so lie above the core.
 */
export type Run = {
  snapshot: Snapshot;
  world: World;
  wording: Wording;
  facts: JsonObject;
  hasSession: boolean;
  contents: Contents;
  runWorkflow: (frame: Frame, value: Json) => Promise<Ending>;
};

/** The earlier turns that a workflow knows, and the question with its files. */
export type DialogueSoFar = { turns: Turn[]; question: string; files: File[] };

/**
 * A tool and its arguments. With `namedGuardsOnly`, guards that name no tool skip it.
 *
 * Only a handoff, or a model node with `history`, is shown `soFar`. With `streams`, the call's
 * result is to be the workflow's answer.
 */
export type Call = {
  tool: Tool;
  args: Json;
  namedGuardsOnly?: boolean;
  soFar?: DialogueSoFar;
  streams?: boolean;
};

/**
 * What a workflow is given beside its input: turns, files, state and values for its prompt.
 *
 * One that `isInline` stands for a model node, and its caller's guards count as its own. It has
 * `deltas` if its answer is to be the run's.
 */
export type Briefing = {
  turns?: Turn[];
  values?: Json;
  isInline?: boolean;
  files?: File[];
  state?: JsonObject;
  deltas?: Deltas | null;
};

/** A tool call that succeeded. `shown` is what a model saw of it, if that is not the value. */
export type Evidence = { tool: string; value: Json; args: Json; shown: Json };

/** A tool call that gave no value, and why. `uncut` is as in a `Stop`. */
export type FailedCall = {
  tool: string;
  status: ToolStatus;
  message: string;
  uncut: string | null;
  wasAdmitted: boolean;
};

/** A branch's place among those that share a budget. */
export type Share = { turns: Turns; place: number };

/** One use of a workflow in a run, shared by a frame and its branches. */
type Activation = {
  workflow: Workflow;
  tools: Map<string, Tool>;
  path: string;
  deadline: Deadline | null;
  callers: Frame[];
  briefing: Briefing;
};

/**
 * One line of work in a workflow. Make one with `top`, `subWorkflow` or `fork`.
 *
 * `lineage` has this frame, and then the frame that made the call in each workflow above.
 * `parent` is the frame that it was called or forked from. `guardedBy` is the frame whose
 * workflow has the guards for this one's tools. `ledger`, `evidence`, `failed`, `artifacts`,
 * `succeeded` and `tallies` hold only what this frame has added.
 */
export class Frame {
  readonly run: Run;
  readonly wording: Wording;
  readonly workflow: Workflow;
  readonly tools: Map<string, Tool>;
  readonly path: string;
  readonly deadline: Deadline | null;
  readonly briefing: Briefing;
  readonly depth: number;
  readonly lineage: Frame[];
  readonly parent: Frame | null;
  readonly forkedFrom: Frame | null;
  readonly guardedBy: Frame;
  readonly deltas: Deltas | null;
  readonly share: Share | null;
  readonly ledger = new Ledger();
  readonly evidence: Evidence[] = [];
  readonly failed: FailedCall[] = [];
  artifacts: (Artifact | File)[] = [];
  readonly succeeded = new Set<string>();
  readonly tallies = new Map<string, number>();
  emit: Listener;
  readonly #held: Event[] = [];
  readonly #countsFrom: Frame | null;
  #fork: Frame[] = [this];
  readonly #activation: Activation;
  readonly #steps: Steps;

  private constructor(
    run: Run,
    activation: Activation,
    steps: Steps,
    emit: Listener | null,
    parent: Frame | null = null,
    share: Share | null = null,
  ) {
    this.run = run;
    this.wording = run.wording;
    this.workflow = activation.workflow;
    this.tools = activation.tools;
    this.path = activation.path;
    this.deadline = activation.deadline;
    this.briefing = activation.briefing;
    this.depth = activation.callers.length;
    this.lineage = [this, ...activation.callers];
    this.parent = parent;
    this.forkedFrom = parent?.depth === this.depth ? parent : null;
    this.guardedBy = this.briefing.isInline ? (activation.callers[0] as Frame) : this;
    this.deltas = (this.workflow.streams && this.briefing.deltas) ?? null;
    this.share = share;
    this.emit = emit ?? ((event) => this.#held.push(event));
    this.#countsFrom = this.forkedFrom ?? (this.briefing.isInline ? parent : null);
    this.#activation = activation;
    this.#steps = steps;
  }

  static top(run: Run, emit: Listener, briefing: Briefing): Frame {
    return new Frame(run, activate(run, run.snapshot.spec, "", null, briefing), new Steps(), emit);
  }

  /** The frame of the workflow that `tool` runs. Its steps carry on from this frame's. */
  subWorkflow(tool: string, key: string, briefing: Briefing): Frame {
    const workflow = this.run.snapshot.spec.workflows[key] as Workflow;
    const activation = activate(this.run, workflow, this.qualified(tool), this, briefing);
    return new Frame(this.run, activation, this.#steps, this.emit, this);
  }

  /**
   * A branch inside each of `steps`. Leave this frame alone until all have ended.
   *
   * A branch may spend all that is left of each budget or, with `divideBudget`, takes `Turns`
   * with the others. The first branch's events pass at once, and the others' wait for `merge`.
   */
  fork(steps: string[], { divideBudget = false } = {}): Frame[] {
    const turns = divideBudget ? new Turns(steps.length) : null;
    const branches = steps.map((step, index) => {
      const emit = index ? null : this.emit;
      const share = turns && { turns, place: index };
      return new Frame(this.run, this.#activation, new Steps(step), emit, this, share);
    });
    for (const branch of branches) branch.#fork = branches;
    return branches;
  }

  /** Takes over what a branch did. Call it for each branch, in the order of the fork. */
  merge(branch: Frame): void {
    for (const event of branch.#held) this.emit(event);
    this.ledger.absorb(branch.ledger);
    for (const evidence of branch.evidence) this.evidence.push(evidence);
    for (const call of branch.failed) this.failed.push(call);
    for (const artifact of branch.artifacts) this.artifacts.push(artifact);
    this.takeCounts(branch);
  }

  /** Takes over what the guards need to know of another frame's calls. */
  takeCounts(other: Frame): void {
    for (const tool of other.succeeded) this.succeeded.add(tool);
    for (const [key, change] of other.tallies) this.count(key, change);
  }

  nextStep(source: string): string {
    return this.#steps.next(source);
  }

  nextPlace(): string {
    return this.#steps.nextPlace();
  }

  hasSucceeded(tool: string): boolean {
    return this.succeeded.has(tool) || (this.#countsFrom?.hasSucceeded(tool) ?? false);
  }

  /**
   * How many calls a guard has counted under `key`, those before a fork included.
   *
   * A branch that leads also sees the counts of the others, which stand still meanwhile.
   */
  tally(key: string): number {
    const leads = this.share !== null && this.share.turns.leader === this.share.place;
    const before = this.#countsFrom?.tally(key) ?? 0;
    const seen = leads ? this.#fork : [this];
    return seen.reduce((sum, branch) => sum + (branch.tallies.get(key) ?? 0), before);
  }

  count(key: string, change: number): void {
    this.tallies.set(key, (this.tallies.get(key) ?? 0) + change);
  }

  /** A name as results give it: after the path of this sub-workflow. */
  qualified(name: string): string {
    return this.path ? `${this.path}/${name}` : name;
  }

  /** Whether the node or the handoff of this name writes the workflow's answer. */
  streamsFrom(name: string): boolean {
    return this.workflow.streams?.includes(name) ?? false;
  }

  isRenderer(call: Call): boolean {
    if (toolTraits(call.tool).gives === "page") return true;
    return this.workflow.agent?.report?.renderer.tool === call.tool.name;
  }

  /** Announces a stage. */
  enter(stage: Stage): void {
    this.emit({ type: "stage", workflow: this.path, stage });
  }

  stop(reason: Unsuccessful, code: string, facts: JsonObject = {}): Stop {
    return new Stop(reason, code, this.wording.say(`stop.${code}`, facts), this.depth);
  }
}

/** Starts the workflow's clock. The earlier of its own deadline and its caller's holds. */
function activate(
  run: Run,
  workflow: Workflow,
  path: string,
  caller: Frame | null,
  briefing: Briefing,
): Activation {
  const callers = caller?.lineage ?? [];
  let deadline = caller?.deadline ?? null;
  const seconds = workflow.limits.seconds;
  if (seconds !== null) {
    const own = { at: run.world.elapsed() + seconds, seconds, depth: callers.length };
    deadline = deadline && deadline.at <= own.at ? deadline : own;
  }
  const tools = new Map(workflow.tools.map((tool) => [tool.name, tool]));
  return { workflow, tools, path, deadline, callers, briefing };
}
