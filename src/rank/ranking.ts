import type { Engine } from "../bindings/engine.ts";
import { hashWords } from "../bindings/js/words.ts";
import { textOf } from "../ledger/event.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { cell } from "../ledger/scan.ts";
import { keepShape } from "../shapes.ts";
import { type Candidate, COMPUTED_KINDS, type Subject } from "./candidate.ts";
import { FADING, FEATURE_NAMES, type FeatureName } from "./features.ts";
import { Measurer } from "./measure.ts";
import type { Novelty } from "./novelty.ts";
import { precisionFrontier } from "./policies.ts";
import type { Fact, Policy } from "./policy.ts";
import { findTopics, type Topics } from "./topics.ts";

/** So many points double a fact's prominence. */
export const POINTS_TO_DOUBLE = 32;
const MOST_DOUBLINGS = 30;
const WIDTH = FEATURE_NAMES.length;

/** Square roots and products are exact in every runtime, where a power may differ in the last bit. */
function prominenceTable(): Float64Array {
  let step = 2;
  for (let parts = 1; parts < POINTS_TO_DOUBLE; parts *= 2) step = Math.sqrt(step);
  const table = new Float64Array(2 * MOST_DOUBLINGS * POINTS_TO_DOUBLE + 1);
  table[0] = 1 / (1 << MOST_DOUBLINGS);
  for (let at = 1; at < table.length; at++) {
    table[at] = at % POINTS_TO_DOUBLE ? (table[at - 1] as number) * step : (table[at - POINTS_TO_DOUBLE] as number) * 2;
  }
  return table;
}
const PROMINENCE = prominenceTable();

function prominenceOf(points: number): number {
  return PROMINENCE[Math.max(0, Math.min(PROMINENCE.length - 1, points + MOST_DOUBLINGS * POINTS_TO_DOUBLE))] as number;
}

/** Scores every candidate that has a subject, in the kernel. None of this depends on the budget. */
export class Ranking {
  readonly policy: Policy;
  /** By candidate. One without a subject is worth nothing. */
  readonly worth: Float64Array;
  /** With age left out. */
  readonly lastingWorth: Float64Array;
  readonly #weights: Int16Array;
  readonly #topics: Topics;
  /** A row for each candidate, end to end. */
  readonly #features: Uint8Array;

  constructor(ledger: Ledger, candidates: readonly Candidate[], policy: Policy, engine: Engine) {
    const ranking = policy.ranking ?? precisionFrontier.ranking;
    this.policy = policy;
    this.worth = new Float64Array(candidates.length);
    this.lastingWorth = new Float64Array(candidates.length);
    this.#weights = Int16Array.from(FEATURE_NAMES, (name) => ranking[name] ?? 0);
    this.#topics = findTopics(ledger, candidates, engine);
    this.#features = new Uint8Array(candidates.length * WIDTH);

    const measurer = keepShape(new Measurer(ledger, this.#topics));
    candidates.forEach(({ subject }, index) => {
      if (subject) this.#features.set(measurer.measure(subject, cell(this.#topics.rows, index)), index * WIDTH);
    });
    const points = engine.score(this.#features, this.#weights);
    const lasting = engine.score(
      this.#features,
      this.#weights.map((weight, at) => (FADING.includes(FEATURE_NAMES[at] as FeatureName) ? 0 : weight)),
    );
    candidates.forEach(({ subject }, index) => {
      const worth = subject ? policy.worth(factOf(ledger, subject, prominenceOf(cell(points, index)))) : 0;
      this.worth[index] = worth;
      this.lastingWorth[index] = worth > 0 ? prominenceOf(cell(lasting, index)) : 0;
    });
  }

  featuresOf({ subject, index }: Candidate): Uint8Array | undefined {
    return subject && this.#features.subarray(index * WIDTH, (index + 1) * WIDTH);
  }

  /** The share of its words that are still new. */
  noveltyOf({ subject, index }: Candidate, novelty: Novelty): number {
    if (!subject || this.policy.discountsRepeats === false) return 1;
    const { words, firstWord, rows } = this.#topics;
    const row = cell(rows, index);
    return novelty.of(words, firstWord[row], firstWord[row + 1]);
  }

  /** Adds its subject's words, or else those of the text that it was printed as. */
  noteSaid({ subject, index }: Candidate, text: string, novelty: Novelty): void {
    const { words, firstWord, rows } = this.#topics;
    const row = cell(rows, index);
    if (subject) novelty.add(words, firstWord[row], firstWord[row + 1]);
    else novelty.add(hashWords(text));
  }

  /** The points that each feature gave a candidate, the most telling first. */
  explain(candidate: Candidate | undefined): Partial<Record<FeatureName, number>> | undefined {
    const features = candidate && this.featuresOf(candidate);
    if (!features) return undefined;
    const shares = FEATURE_NAMES.map(
      (name, at) => [name, (features[at] as number) * (this.#weights[at] as number)] as const,
    );
    const telling = shares.filter(([name, points]) => points !== 0 && name !== "base");
    return Object.fromEntries(telling.sort((a, b) => Math.abs(b[1]) - Math.abs(a[1])));
  }
}

function factOf({ lastStep, turns, scan }: Ledger, subject: Subject, prominence: number): Fact {
  if (!("event" in subject)) {
    const { kind, text, age, turnsAgo } = subject;
    return { kind: COMPUTED_KINDS[kind], speaker: "tool", text, age, turnsAgo, score: 0, prominence };
  }
  const { kind, speaker, origin, line } = subject.event;
  const turnsAgo = turns.length - 1 - subject.turn;
  const score = line < 0 ? 0 : cell(scan.lines.score, line);
  return { kind, speaker, text: textOf(subject.event), age: lastStep - origin.step, turnsAgo, score, prominence };
}
