import { ContextLedgerError } from "../errors.ts";
import type { Options } from "../options.ts";

/** After a long system prompt and the packet, this leaves 30,000 to 50,000 tokens of steps word for word. */
const DEFAULT_BUDGET = 60_000;
/** Fits a window of 200,000 with room for the reply, even where the model's tokenizer counts half as much again. */
const DEFAULT_TRIGGER = 120_000;

/** The options' sizes in counted tokens, that is with the margin taken out. */
export interface Limits {
  readonly budget: number;
  readonly trigger?: number;
  readonly packetBudget?: number;
}

/** The budget in force, in the model's tokens. Given only a trigger, a cut frees at least half of it. */
export function budgetOf({ budget, trigger }: Options): number {
  return budget ?? Math.min(DEFAULT_BUDGET, Math.ceil((trigger ?? DEFAULT_TRIGGER) / 2));
}

export function limitsOf(options: Options): Limits {
  const { trigger, packetBudget, margin = 1 } = options;
  const budget = budgetOf(options);
  if (trigger !== undefined && trigger <= budget)
    throw contradiction("trigger", `more than the budget of ${budget}, or every request would move the cut`);
  if (packetBudget !== undefined && packetBudget >= budget)
    throw contradiction("packetBudget", `less than the budget of ${budget}, which includes it`);
  const counted = (tokens: number): number => Math.floor(tokens / margin);
  return {
    budget: counted(budget),
    trigger: trigger && counted(trigger),
    packetBudget: packetBudget && counted(packetBudget),
  };
}

/** For hosts that call `compact` before every request: the same options, with a trigger and a budget for certain. */
export function loopOptions<Given extends Options>(options: Given): Given & { trigger: number; budget: number } {
  const budget = budgetOf(options);
  const complete = { ...options, budget, trigger: options.trigger ?? 2 * budget };
  limitsOf(complete);
  return complete;
}

function contradiction(name: string, expected: string): ContextLedgerError {
  return new ContextLedgerError("invalid-option", `Invalid option "${name}": expected ${expected}`);
}
