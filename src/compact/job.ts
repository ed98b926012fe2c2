import { getEngine } from "../bindings/engines.ts";
import { counterFor } from "../bindings/tokenizer.ts";
import type { Options } from "../options.ts";
import { asRecord } from "../transcript/json.ts";
import { type Counter, preambleCost } from "./cost.ts";
import type { Crossing } from "./cut.ts";
import type { History } from "./history.ts";
import { type Limits, limitsOf } from "./limits.ts";
import { type Recollection, recollect } from "./memory.ts";
import { type Plan, planCuts } from "./plan.ts";
import { Scale } from "./scale.ts";

/** A request that has been read, weighed and planned for, but not yet rewritten. */
export interface Job {
  readonly history: History;
  readonly options: Options;
  readonly limits: Limits;
  readonly count: Counter;
  readonly scale: Scale;
  readonly preambleTokens: number;
  readonly plan: Plan;
  /** Whether the provider holds part of the history, so that the request has to go on as it is. */
  readonly hidden: boolean;
  /** Only the loop sees the same history twice, so only it has one. */
  readonly recollection?: Recollection;
}

export function limitsFor({ format, request }: History, options: Options): Limits {
  return limitsOf(options, format.target(asRecord(request)));
}

export function prepareJob(history: History, options: Options, limits = limitsFor(history, options)): Job {
  const engine = getEngine(options.engine);
  const count = counterFor(engine, options.tokenizer);
  const hidden = history.format.hidesHistory?.(asRecord(history.request), history.entries) ?? false;
  const loops = limits.trigger !== undefined && !hidden;
  const recollection = loops ? recollect(history, options.tokenizer ?? engine) : undefined;
  const scale = new Scale(history, count, recollection?.costs);
  const preambleTokens = preambleCost(history, count);
  const { recallTool } = options;
  const plan = hidden
    ? { crossings: [], budget: limits.budget }
    : planCuts({ history, scale, limits, preambleTokens, recallTool });
  return { history, options, limits, count, scale, preambleTokens, plan, hidden, recollection };
}

export function crossingInForce({ plan }: Job): Crossing | undefined {
  return plan.failure ? undefined : plan.crossings.at(-1);
}
