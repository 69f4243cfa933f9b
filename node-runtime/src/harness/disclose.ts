/** The disclose stage: which tools the model is shown. */

import type { Frame } from "./frame.ts";

export function disclose(frame: Frame): string[] {
  frame.enter("disclose");
  return frame.workflow.tools.map((tool) => tool.declaration);
}
