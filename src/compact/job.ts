import { getEngine } from "../bindings/engines.ts";
import { counterFor } from "../bindings/tokenizer.ts";
import type { Options } from "../options.ts";
import type { CutPoint } from "./cut.ts";
import type { History } from "./history.ts";
import { limitsOf } from "./limits.ts";
import { fitNow, type Plan, type Task } from "./plan.ts";
import { replayLoop } from "./replay.ts";
import { isOtherFamily } from "./thinking.ts";
import { TokenSums } from "./token-sums.ts";

/** A request that has been read, counted and planned for, but not yet rewritten. */
export interface Job extends Task {
  readonly options: Options;
  readonly plan: Plan;
  /** Whether the provider holds part of the history, so that the request has to go on as it is. */
  readonly hidden: boolean;
}

function planCuts(task: Task): Plan {
  return task.limits.trigger === undefined ? fitNow(task) : replayLoop(task, task.limits.trigger);
}

/** @param reservedTokens Room for what the caller will add to the preamble. */
export function prepareJob(
  history: History,
  options: Options,
  { limits = limitsOf(options, history.fields), reservedTokens = 0 } = {},
): Job {
  const { tokenizer, recallTool, note } = options;
  const engine = getEngine(options.engine);
  const hidden = history.survey.hasReference || (history.fields.hidesHistory ?? false);
  const sums = new TokenSums(history, counterFor(engine, tokenizer), tokenizer ?? engine);
  const preambleTokens = sums.preamble() + reservedTokens;
  const keepsThinking = isOtherFamily(options.model ?? history.fields.model);
  const plan = hidden
    ? { cuts: [], budget: limits.budget }
    : planCuts({ history, sums, limits, preambleTokens, recallTool, note, keepsThinking });
  return { history, sums, limits, preambleTokens, recallTool, note, keepsThinking, options, hidden, plan };
}

export function cutInForce({ plan }: Job): CutPoint | undefined {
  return plan.failure ? undefined : plan.cuts.at(-1);
}

/** What the messages cost as they came. */
export function historyTokensOf({ history, sums, plan }: Job): number {
  return plan.historyTokens ?? sums.between(history.leading, history.length);
}
