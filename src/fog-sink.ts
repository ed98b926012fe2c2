/** One line of the fog ledger: raw counts for the steps since the previous compaction. These keys never change. */
export interface FogRow {
  readonly window_steps: number;
  readonly compactions: number;
  readonly post_steps: number;
  readonly post_error_steps: number;
  readonly baseline_steps: number;
  readonly baseline_error_steps: number;
  /** The further counts that `fogSignals` adds. */
  readonly [signal: `${"post" | "baseline"}_${string}`]: number;
}

/**
 * Stores a row unless it has already stored one for `compactionId`, a hash that is the same for a retried request.
 * It may return a promise. A throw or a rejection is logged, and never reaches the agent.
 */
export type FogSink = (row: FogRow, compactionId: string) => unknown;
