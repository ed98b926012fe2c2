import type { Signal, Tally } from "./counts.ts";
import { addCounts, type Counts, emptyCounts, emptyTally, quotient, SAMPLES_OF } from "./counts.ts";
import { type Interval, rateInterval, ratioInterval, type Share } from "./intervals.ts";
import { type FogObservation, observationOf } from "./observation.ts";
import type { PlacedSighting } from "./sightings.ts";

/** With fewer compactions, or fewer events to expect on either side, a ratio says more about chance than fog. */
export const FEWEST_COMPACTIONS = 5;
const FEWEST_EXPECTED_EVENTS = 5;
/** The last step of each band of the chart. */
const BAND_ENDS = [5, 10, 20, 30, 60, Number.POSITIVE_INFINITY];

export interface Rate extends Share {
  readonly rate: number | null;
  readonly interval: Interval | null;
}

export interface Comparison {
  readonly signal: Signal;
  readonly post: Rate;
  readonly baseline: Rate;
  readonly ratio: number | null;
  readonly interval: Interval | null;
  readonly verdict: "higher" | "lower" | "no clear difference" | "too little data";
}

interface Band extends Counts {
  /** Such as "1-5". The last band also holds the steps before any compaction. */
  readonly stepsSince: string;
}

export interface FogReport extends FogObservation {
  readonly comparisons: readonly Comparison[];
  /** From logs only: a ledger doesn't store how far a step was from its compaction. */
  readonly bands: readonly Band[];
}

export function rateOf(counts: Counts, signal: Signal): Rate {
  const share = { events: counts[signal], samples: counts[SAMPLES_OF[signal]] };
  return { ...share, rate: quotient(share.events, share.samples), interval: rateInterval(share) };
}

function compare(tally: Tally, signal: Signal): Comparison {
  const [post, baseline] = [rateOf(tally.post, signal), rateOf(tally.baseline, signal)];
  const interval = ratioInterval(post, baseline);
  const pooled = quotient(post.events + baseline.events, post.samples + baseline.samples) ?? 0;
  const expected = pooled * Math.min(post.samples, baseline.samples);
  let verdict: Comparison["verdict"] = "no clear difference";
  if (tally.compactions < FEWEST_COMPACTIONS || expected < FEWEST_EXPECTED_EVENTS) verdict = "too little data";
  else if (!interval || interval[0] > 1) verdict = "higher";
  else if (interval[1] < 1) verdict = "lower";
  return { signal, post, baseline, ratio: quotient(post.rate, baseline.rate), interval, verdict };
}

/** Adds up logs and ledger rows that share one window size. */
export class FogTotals {
  readonly #tally: Tally;
  readonly #bands: Band[] = BAND_ENDS.map((end, at) => ({
    stepsSince: Number.isFinite(end) ? `${(BAND_ENDS[at - 1] ?? 0) + 1}-${end}` : "other",
    ...emptyCounts(),
  }));

  constructor(windowSteps: number) {
    this.#tally = emptyTally(windowSteps);
  }

  add({ compactions, post, baseline }: Tally, sightings: readonly PlacedSighting[] = []): void {
    this.#tally.compactions += compactions;
    addCounts(this.#tally.post, post);
    addCounts(this.#tally.baseline, baseline);
    for (const { name, stepsSince } of sightings)
      (this.#bands[BAND_ENDS.findIndex((end) => stepsSince <= end)] as Band)[name]++;
  }

  report(): FogReport {
    return {
      ...observationOf(this.#tally),
      comparisons: (Object.keys(SAMPLES_OF) as Signal[]).map((signal) => compare(this.#tally, signal)),
      bands: this.#bands.some(({ steps }) => steps > 0) ? this.#bands : [],
    };
  }
}
