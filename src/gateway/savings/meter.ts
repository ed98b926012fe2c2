import type { Price } from "../options.ts";
import type { LogEntry } from "../report.ts";
import { priceList } from "./prices.ts";
import { isModelCall, type Row, Tally } from "./tally.ts";

/** OpenTelemetry's bounds for the duration of a model's call, in seconds. */
export const SECONDS_BOUNDS = Array.from({ length: 14 }, (_, at) => 0.01 * 2 ** at);

export class Histogram {
  /** Cumulative, as Prometheus wants them. */
  readonly buckets = SECONDS_BOUNDS.map(() => 0);
  count = 0;
  sum = 0;

  add(seconds: number): void {
    for (const [at, bound] of SECONDS_BOUNDS.entries())
      this.buckets[at] = (this.buckets[at] ?? 0) + Number(seconds <= bound);
    this.count++;
    this.sum += seconds;
  }
}

export interface Readings {
  readonly rows: readonly Row[];
  /** By route, status and HTTP status, with spaces between. */
  readonly requests: ReadonlyMap<string, number>;
  readonly duration: Histogram;
  readonly compaction: Histogram;
}

/** What one instance has seen since it started. */
export class Meter {
  readonly #tally: Tally;
  readonly #counts = { requests: new Map<string, number>(), duration: new Histogram(), compaction: new Histogram() };

  constructor(prices?: Readonly<Record<string, Price>>) {
    this.#tally = new Tally(priceList(prices));
  }

  add(entry: LogEntry): void {
    const { requests, duration, compaction } = this.#counts;
    const key = `${entry.route} ${entry.status} ${entry.httpStatus}`;
    requests.set(key, (requests.get(key) ?? 0) + 1);
    if (!isModelCall(entry)) return;
    duration.add(entry.totalMs / 1000);
    if (entry.compactMs !== undefined) compaction.add(entry.compactMs / 1000);
    this.#tally.add(entry);
  }

  read(): Readings {
    return { ...this.#counts, rows: this.#tally.rows };
  }
}
