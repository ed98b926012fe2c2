import type { Price } from "../options.ts";
import type { LogEntry } from "../report.ts";
import { loadPrices } from "./prices.ts";
import { isModelCall, type Row, Tally } from "./tally.ts";

/** The price list is loaded only when someone looks, or when so many entries wait for it. */
const MOST_WAITING = 4096;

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
  readonly #prices: Readonly<Record<string, Price>> | undefined;
  readonly #waiting: LogEntry[] = [];
  readonly #counts = { requests: new Map<string, number>(), duration: new Histogram(), compaction: new Histogram() };
  #tally: Tally | undefined;

  constructor(prices?: Readonly<Record<string, Price>>) {
    this.#prices = prices;
  }

  add(entry: LogEntry): void {
    const { requests, duration, compaction } = this.#counts;
    const key = `${entry.route} ${entry.status} ${entry.httpStatus}`;
    requests.set(key, (requests.get(key) ?? 0) + 1);
    if (!isModelCall(entry)) return;
    duration.add(entry.totalMs / 1000);
    if (entry.compactMs !== undefined) compaction.add(entry.compactMs / 1000);
    if (this.#tally) this.#tally.add(entry);
    else if (this.#waiting.push(entry) === MOST_WAITING) this.read().catch(() => this.#waiting.splice(0));
  }

  async read(): Promise<Readings> {
    const tally = this.#tally ?? new Tally(await loadPrices(this.#prices));
    this.#tally ??= tally;
    for (const entry of this.#waiting.splice(0)) this.#tally.add(entry);
    return { ...this.#counts, rows: this.#tally.rows };
  }
}
