import { keepRecent } from "../../fog/recent.ts";
import type { LogEntry } from "../report.ts";
import { type Earlier, otherCall } from "./estimate.ts";
import type { PriceList } from "./prices.ts";

/** A model's name is the client's text, so there is no end to them. */
const MOST_MODELS = 200;
const MOST_CONVERSATIONS = 20_000;

const NOTHING = {
  requests: 0,
  /** Measured in shadow mode, so that `withGateway` is the estimate and `withoutGateway` what was spent. */
  shadowed: 0,
  /** Answered without usage, or by a model with no known price. They are in no sum of money. */
  unpriced: 0,
  inputTokens: 0,
  outputTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  /** An estimate of the input that the gateway spared, which needs no price. */
  sparedTokens: 0,
  /** In US dollars, as are the next two. */
  spent: 0,
  withGateway: 0,
  withoutGateway: 0,
  cuts: 0,
  recalls: 0,
  notes: 0,
  retries: 0,
  /** The agent's steps just after a cut and elsewhere, and those of them that failed. */
  postSteps: 0,
  postErrorSteps: 0,
  baselineSteps: 0,
  baselineErrorSteps: 0,
};

export type Totals = typeof NOTHING;

export interface Row extends Totals {
  /** In UTC. */
  readonly day: string;
  readonly model: string;
}

function addTo(totals: Totals, more: Partial<Totals>): Totals {
  for (const key of Object.keys(NOTHING) as (keyof Totals)[]) totals[key] += more[key] ?? 0;
  return totals;
}

export function sumOf(rows: readonly Totals[]): Totals {
  return rows.reduce(addTo, { ...NOTHING });
}

/** The sums of the rows that share a day or a model. */
export function sumsBy(key: "day" | "model", rows: readonly Row[]): [string, Totals][] {
  const sums = new Map<string, Totals>();
  for (const row of rows) sums.set(row[key], addTo(sums.get(row[key]) ?? { ...NOTHING }, row));
  return [...sums];
}

/** Adds up log entries by day and model. A conversation's have to come in the order of their times. */
export class Tally {
  readonly #prices: PriceList;
  readonly #rows = new Map<string, Row>();
  readonly #models = new Set<string>();
  readonly #conversations = new Map<string, Earlier>();

  constructor(prices: PriceList) {
    this.#prices = prices;
  }

  get rows(): Row[] {
    return [...this.#rows].sort(([first], [second]) => (first < second ? -1 : 1)).map(([, row]) => row);
  }

  add(entry: LogEntry): void {
    if (!isModelCall(entry)) return;
    const { time, model: name = "unknown", usage, fog } = entry;
    if (this.#models.size < MOST_MODELS) this.#models.add(name);
    const [day, model] = [time.slice(0, "2000-01-01".length), this.#models.has(name) ? name : "other"];
    const row = this.#rows.get(`${day} ${model}`) ?? { day, model, ...NOTHING };
    this.#rows.set(`${day} ${model}`, row);
    addTo(row, {
      requests: 1,
      shadowed: Number(entry.status === "shadow"),
      cuts: Number(entry.movedCut === true),
      recalls: entry.recalls,
      notes: Number(entry.wroteNote === true),
      retries: Number(entry.retried === true),
      postSteps: fog?.post_steps,
      postErrorSteps: fog?.post_error_steps,
      baselineSteps: fog?.baseline_steps,
      baselineErrorSteps: fog?.baseline_error_steps,
      ...usage,
      ...this.#costOf(entry),
    });
  }

  #costOf(entry: LogEntry): Partial<Totals> {
    const { usage, model = "", time, conversation = "", httpStatus } = entry;
    if (!usage) return { unpriced: Number(httpStatus < 400) };
    const key = `${conversation} ${model}`;
    const other = otherCall(entry, usage, this.#conversations.get(key));
    keepRecent(this.#conversations, key, other.later, MOST_CONVERSATIONS);
    const isShadow = entry.status === "shadow";
    const sparedTokens = (other.usage.inputTokens - usage.inputTokens) * (isShadow ? -1 : 1);
    const tariff = this.#prices(model, time);
    if (!tariff) return { sparedTokens, unpriced: 1 };
    const spent = (entry.calls ?? [usage]).reduce((sum, call) => sum + tariff(call), 0);
    const [withGateway, withoutGateway] = isShadow ? [tariff(other.usage), spent] : [spent, tariff(other.usage)];
    return { sparedTokens, spent, withGateway, withoutGateway };
  }
}

export function isModelCall({ route, status }: LogEntry): boolean {
  return status !== "passed" && status !== "refused" && route !== "count-tokens" && route !== "preview";
}
