/** What a workflow has used, judged and spent. */

import type { CriterionScore, ToolUse } from "../result.ts";

export class Ledger {
  readonly toolsUsed: ToolUse[] = [];
  readonly criteriaApplied: CriterionScore[] = [];
  modelCalls = 0;
  inputTokens = 0;
  outputTokens = 0;
  toolCalls = 0;
}
