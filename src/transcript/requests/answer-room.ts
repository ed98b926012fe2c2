import { asNumber, asRecord, isRecord } from "../json.ts";

/** A note of 500 words, full of paths and values, takes half of this. */
const NOTE_AND_ANSWER_TOKENS = 2000;
/** Allowed for a model that thinks as long as it likes. */
const USUAL_THINKING_TOKENS = 2000;
/** A larger budget is only a ceiling: Claude Code sets it one token below the output limit. */
const LONGEST_LIKELY_THINKING_TOKENS = 16_000;
/** The AI SDK adds its `budgetTokens` to the limit, so that takes nothing from it. */
const BUDGET_KEYS = ["budget_tokens", "max_tokens", "thinkingBudget", "thinking_budget"];
const MODE_KEYS = ["type", "effort", "enabled", "thinkingLevel", "thinking_level", "maxReasoningEffort"];
const OFF = /^(?:false|none|disabled|minimal)$/i;

/** Every provider's setting is a budget, a switch or an effort, either bare or in an object. A budget of -1 is a switch. */
function thinkingTokens(setting: unknown): number {
  const fields = asRecord(setting);
  const value = isRecord(setting)
    ? [...BUDGET_KEYS, ...MODE_KEYS].map((key) => fields[key]).find((each) => each !== undefined && each !== null)
    : setting;
  if (typeof value === "number" && value >= 0) return Math.min(value, LONGEST_LIKELY_THINKING_TOKENS);
  return !value || typeof value === "object" || OFF.test(String(value)) ? 0 : USUAL_THINKING_TOKENS;
}

/** Whether the output limit, less the thinking that comes out of it, holds little but the answer. Below 1 is no limit. */
export function isAnswerShort(outputTokens: unknown, thinking: readonly unknown[]): boolean {
  const limit = asNumber(outputTokens) ?? 0;
  return limit > 0 && limit - Math.max(0, ...thinking.map(thinkingTokens)) < NOTE_AND_ANSWER_TOKENS;
}
