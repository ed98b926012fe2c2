/** The provider's own counts. The input includes what was read from its cache and written to it. */
export interface Usage {
  readonly inputTokens: number;
  readonly outputTokens: number;
  readonly cacheReadTokens: number;
  readonly cacheWriteTokens: number;
  /** The part of the writes that is kept for an hour, at a higher price. */
  readonly cacheWriteHourTokens?: number;
}

export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 };

export function addUsage(first: Usage, second: Usage): Usage {
  const hour = (first.cacheWriteHourTokens ?? 0) + (second.cacheWriteHourTokens ?? 0);
  return {
    inputTokens: first.inputTokens + second.inputTokens,
    outputTokens: first.outputTokens + second.outputTokens,
    cacheReadTokens: first.cacheReadTokens + second.cacheReadTokens,
    cacheWriteTokens: first.cacheWriteTokens + second.cacheWriteTokens,
    cacheWriteHourTokens: hour || undefined,
  };
}
