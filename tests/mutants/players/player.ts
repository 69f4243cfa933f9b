/** Plays any case of a suite: a vector, a scenario or a generated run. It mirrors `player.py`. */

import type { Spec } from "../../../node-runtime/src/spec/index.ts";
import { canonical, type Json, parse } from "../../../node-runtime/src/values/json.ts";
import { NodeEngine } from "../../fuzz/node_engine.ts";
import { answers } from "../../suites/operations.ts";
import { replayCode } from "./code.ts";
import { playScenario, type Recorded } from "./scenario.ts";

type Suite = { spec: string; digest: string; environ: Record<string, string>; alphabet: never };
type Case =
  | { call: string }
  | { turns: Recorded[]; changes: Partial<Spec> }
  | { script: string; code: Record<string, string> };

export class Player {
  readonly #suite: Suite;
  #spec: Spec | undefined;
  #engine: NodeEngine | undefined;

  constructor(suite: Suite) {
    this.#suite = suite;
  }

  async play(played: Case): Promise<string> {
    const suite = this.#suite;
    if ("call" in played) return answers(`[${played.call}]`, suite.alphabet);
    if ("turns" in played) {
      this.#spec ??= parse(suite.spec, 300) as Spec;
      const spec = { ...this.#spec, ...played.changes };
      return canonical((await playScenario(spec, played.turns)) as Json);
    }
    this.#engine ??= new NodeEngine({ ...suite, interpreters: "", hang_seconds: 90 });
    replayCode(played.code);
    const [seen] = await this.#engine.play(JSON.parse(played.script));
    await this.#engine.close();
    return seen;
  }
}
