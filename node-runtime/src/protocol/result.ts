/** What a run returns: plain JSON, the same as in Python. */

import type { Json, JsonObject } from "../values/json.ts";

export type StopReason =
  | "completed"
  | "criteria_unmet"
  | "judge_error"
  | "max_iterations"
  | "budget_exceeded"
  | "policy_blocked"
  | "approval_required"
  | "outcome_unknown"
  | "invalid_input"
  | "invalid_output"
  | "model_error"
  | "tool_error"
  | "timeout"
  | "cancelled";

/**
 * How a call ended.
 *
 * `invalid` means that there is no such tool, or that the arguments are bad. `unknown` means that a
 * write was sent and got no clear answer, so it may have happened.
 */
export type ToolStatus = "ok" | "error" | "invalid" | "blocked" | "unknown";

/** Why a run did not complete: a `code` for programs and a `message` for people. */
export type RunError = { code: string; message: string };

/** One tool call. A sub-workflow's tool is named like `refund_check/get_order`. */
export type ToolUse = { name: string; status: ToolStatus };

/** One criterion's score, from 0 to 1, for one attempt. Attempts count from 1. */
export type CriterionScore = { name: string; attempt: number; score: number; passed: boolean };

/** The run's model calls, and the tokens that the providers reported for them. */
export type Usage = { model_calls: number; input_tokens: number; output_tokens: number };

/**
 * The call that waits for approval. Pass `journal` to `resume`.
 *
 * It is a file's path or, after a run with `portable` or `history`, the whole journal as text.
 */
export type Pending = { tool: string; args: Json; journal: string };

/** A report's page, or a file with its name as `title` and its `content` in base64. */
export type Artifact = { media_type: string; title: string; content: string; encoding?: "base64" };

/** How a run ended. Check `stop_reason` first. */
export type Result<Output = Json> = {
  /** Each tool call, in order. A sub-workflow's calls follow the call that ran it. */
  tools_used: ToolUse[];
  /** The judge's score for each criterion and attempt. */
  criteria_applied: CriterionScore[];
  /** What all models used, those of the judge and of sub-workflows included. */
  usage: Usage;
  /** Identifies the snapshot that ran. */
  spec_digest: string;
  /** Covers each request and reply. For the same input and replies, both packages agree. */
  trace_digest: string;
  /** The last answer, if the judge rejected it or its conversation could not be stored. */
  draft?: Output;
  /** With `approval_required`: the call to decide on. */
  pending?: Pending;
  /** The run's reports and files, if it completed and made any. */
  artifacts?: Artifact[];
  /** The state for the next turn, if the run completed and was given `history` or `state`. */
  state?: JsonObject;
} & (
  | {
      /** The answer. Null unless the run completed. */
      final_output: Output;
      /** Why the run ended. Only `completed` is success. */
      stop_reason: "completed";
      /** What went wrong. Null if the run completed. */
      error: null;
    }
  | {
      final_output: null;
      /** Why the run ended. Only `completed` is success. */
      stop_reason: Exclude<StopReason, "completed">;
      /** What went wrong. Null if the run completed. */
      error: RunError;
    }
);
