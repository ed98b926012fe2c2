import type { Options, Size } from "../options.ts";
import { asNumber, asString } from "../transcript/json.ts";
import type { Fields } from "../transcript/requests/format.ts";
import type { Transcript } from "../transcript/transcript.ts";
import { modelFacts } from "./models.ts";

/** What a percentage is taken of where the window is unknown. */
export const ASSUMED_WINDOW = 128_000;
export const DEFAULT_BUDGET = 4000;
/** Room for the answer where the request names none: this share of the window, and no more than the figure. */
export const ANSWER_SHARE = 1 / 8;
const LONGEST_ASSUMED_ANSWER = 16_000;

/** How much the model of one request can read. */
export interface Capacity {
  /** In the model's tokens. */
  readonly window?: number;
  /** The model's tokens for one that we count. */
  readonly margin: number;
  /** The most counted tokens that leave room for the answer. Infinite where the window is unknown. */
  readonly inputTokens: number;
}

function positive(value: unknown): number | undefined {
  return (asNumber(value) ?? 0) > 0 ? (value as number) : undefined;
}

export function capacityOf(options: Options, fields: Fields = {}): Capacity {
  const facts = modelFacts(options.model ?? asString(fields.model));
  // A caller who gives a tokenizer gives the model's own.
  const margin = options.margin ?? (options.tokenizer ? 1 : facts.margin);
  const asked = positive(fields.window);
  const window = asked ? Math.min(asked, options.window ?? asked) : (options.window ?? facts.window);
  if (window === undefined) return { margin, inputTokens: Number.POSITIVE_INFINITY };
  const output = positive(fields.outputTokens) ?? Math.min(LONGEST_ASSUMED_ANSWER, window * ANSWER_SHARE);
  // A harness made for large models may ask a small one for its whole window. Local servers lower that themselves.
  const answer = output > window * (1 - ANSWER_SHARE) ? window * ANSWER_SHARE : output;
  return { window, margin, inputTokens: Math.floor((window - answer) / margin) };
}

export function shareOfWindow(percentage: string, { window = ASSUMED_WINDOW, margin }: Capacity): number {
  return Math.round((window * Number.parseFloat(percentage)) / 100 / margin);
}

/** The budget of a packet that stands alone, for the model that the conversation last used. */
export function packetTokens(size: Size | undefined, options: Options, { messages }: Transcript): number {
  if (typeof size === "number") return size;
  const capacity = capacityOf(options, { model: messages.findLast(({ usage }) => usage?.model)?.usage?.model });
  return size ? shareOfWindow(size, capacity) : Math.min(DEFAULT_BUDGET, Math.floor(capacity.inputTokens / 4));
}
