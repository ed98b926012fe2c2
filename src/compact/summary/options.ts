import * as z from "zod/mini";
import { type Options, optionsSchema, parseWith } from "../../options.ts";

/** In `augment` the model gets the packet and the old history. In `replace` it gets the packet alone. */
export type SummaryMode = "augment" | "replace";

/** Sends the prompt to a model and gives its answer. `signal` aborts when the time is up. */
export type Summarize = (
  prompt: string,
  context: { readonly signal: AbortSignal; readonly maxTokens: number },
) => string | null | undefined | PromiseLike<string | null | undefined>;

export interface CompactionInputOptions extends Options {
  readonly mode?: SummaryMode;
}

export interface SummaryOptions extends CompactionInputOptions {
  readonly summarize: Summarize;
  readonly timeoutMs?: number;
}

/** Timers overflow past this, and then fire at once. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

const inputSchema = z.extend(optionsSchema, { mode: z.optional(z.enum(["augment", "replace"])) });
const summarySchema = z.extend(inputSchema, {
  summarize: z.custom<Summarize>((value) => typeof value === "function", "expected a function"),
  timeoutMs: z.optional(z.number().check(z.positive(), z.lte(LONGEST_TIMEOUT_MS))),
});

export function parseInputOptions(input: unknown): CompactionInputOptions {
  return parseWith(inputSchema, input);
}

export function parseSummaryOptions(input: unknown): SummaryOptions {
  return parseWith(summarySchema, input);
}
