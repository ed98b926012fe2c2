import type { Interval } from "../fog/intervals.ts";
import { Random } from "./random.ts";

const RESAMPLES = 2000;

export interface Estimate {
  readonly mean: number;
  /** 95%, by bootstrap. Null where there is only one cluster to draw from. */
  readonly interval: Interval | null;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** The mean of the values that are known, or null where none is. */
export function mean(values: readonly (number | null)[]): number | null {
  const known = values.filter((value) => value !== null);
  return known.length === 0 ? null : sum(known) / known.length;
}

export function median(values: readonly number[]): number | null {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? null;
}

export function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

/** Cuts of one conversation resemble each other, so the bootstrap draws whole clusters. It needs at least one value. */
export function estimate(samples: readonly { cluster: string; value: number }[], seed: number): Estimate {
  const clusters = [...groupBy(samples, ({ cluster }) => cluster).values()].map((cluster) => ({
    total: sum(cluster.map(({ value }) => value)),
    size: cluster.length,
  }));
  const meanOf = (drawn: typeof clusters): number =>
    sum(drawn.map(({ total }) => total)) / sum(drawn.map(({ size }) => size));
  if (clusters.length < 2) return { mean: meanOf(clusters), interval: null };

  const random = new Random(seed);
  const means = Float64Array.from({ length: RESAMPLES }, () =>
    meanOf(clusters.map(() => random.pick(clusters))),
  ).sort();
  const tail = RESAMPLES / 40;
  return { mean: meanOf(clusters), interval: [means[tail] as number, means[RESAMPLES - 1 - tail] as number] };
}
