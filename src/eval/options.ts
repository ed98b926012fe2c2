import * as z from "zod/mini";
import { getEngine } from "../bindings/engines.ts";
import { counterFor } from "../bindings/tokenizer.ts";
import type { Counter } from "../compact/cost.ts";
import { type Options, optionsSchema } from "../options.ts";
import { settingsSchema } from "./settings-schema.ts";

export const commonSchema = z.extend(
  z.pick(optionsSchema, { engine: true, tools: true, recallTool: true, tokenizer: true }),
  settingsSchema.shape,
);
export type CommonOptions = z.infer<typeof commonSchema>;

export interface Prices {
  readonly cacheRead: number;
  readonly cacheWrite: number;
  readonly output: number;
}

export interface Settings {
  readonly logBudget: number;
  readonly fixtureBudget: number;
  readonly trigger: number;
  readonly cuts: number;
  readonly seed: number;
  readonly perFamily: number;
  readonly prices: Prices;
}

/** The settings in force, and what every method is run with. */
export interface Bench {
  readonly settings: Settings;
  readonly options: Options;
  readonly count: Counter;
}

export function setUpBench(given: CommonOptions): Bench {
  const { engine, tools, recallTool, tokenizer, budget, trigger = 120_000, cuts = 3, seed = 1, perFamily = 4 } = given;
  const { cacheReadPrice: cacheRead = 0.1, cacheWritePrice: cacheWrite = 1.25, outputPrice: output = 5 } = given;
  const budgets = { logBudget: budget ?? 4000, fixtureBudget: budget ?? 1500 };
  return {
    settings: { ...budgets, trigger, cuts, seed, perFamily, prices: { cacheRead, cacheWrite, output } },
    options: { engine, tools, recallTool, tokenizer },
    count: counterFor(getEngine(engine), tokenizer),
  };
}
