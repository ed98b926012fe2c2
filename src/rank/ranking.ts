import type { Engine } from "../bindings/engine.ts";
import { textOf } from "../ledger/event.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { cell } from "../ledger/scan.ts";
import { COMPUTED_KINDS, type Subject } from "./candidate.ts";
import { FADING, FEATURE_NAMES, type FeatureName } from "./features.ts";
import { Measurer } from "./measure.ts";
import { precisionFrontier } from "./policies.ts";
import type { Fact, Policy } from "./policy.ts";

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
    table[at] = at % POINTS_TO_DOUBLE ? cell(table, at - 1) * step : cell(table, at - POINTS_TO_DOUBLE) * 2;
  }
  return table;
}
const PROMINENCE = prominenceTable();

function prominenceOf(points: number): number {
  return cell(PROMINENCE, Math.max(0, Math.min(PROMINENCE.length - 1, points + MOST_DOUBLINGS * POINTS_TO_DOUBLE)));
}

/** A subject's features, and what a policy makes of them. */
export interface Appraisal {
  readonly features: Uint8Array;
  readonly words: readonly number[];
  readonly worth: number;
  /** Its worth with age left out. */
  readonly lastingWorth: number;
}

/** Scores every subject of a draft in the kernel. None of this depends on the budget. */
export class Ranking {
  readonly policy: Policy;
  readonly #weights: Int16Array;
  readonly #appraisals = new Map<Subject, Appraisal>();

  constructor(ledger: Ledger, subjects: readonly Subject[], policy: Policy, engine: Engine) {
    const ranking = policy.ranking ?? precisionFrontier.ranking;
    this.policy = policy;
    this.#weights = Int16Array.from(FEATURE_NAMES, (name) => ranking[name] ?? 0);
    const measurer = new Measurer(ledger);
    const rows = new Uint8Array(subjects.length * WIDTH);
    const measured = subjects.map((subject, at) => {
      const text = "event" in subject ? textOf(subject.event) : subject.text;
      const features = rows.subarray(at * WIDTH, (at + 1) * WIDTH);
      return { subject, text, features, words: measurer.measure(subject, text, features) };
    });
    const points = engine.score(rows, this.#weights);
    const lasting = engine.score(
      rows,
      this.#weights.map((weight, at) => (FADING.includes(FEATURE_NAMES[at] as FeatureName) ? 0 : weight)),
    );
    measured.forEach(({ subject, text, features, words }, at) => {
      const worth = policy.worth(factOf(ledger, subject, text, prominenceOf(cell(points, at))));
      const lastingWorth = worth > 0 ? prominenceOf(cell(lasting, at)) : 0;
      this.#appraisals.set(subject, { features, words, worth, lastingWorth });
    });
  }

  of(subject: Subject | undefined): Appraisal | undefined {
    return subject && this.#appraisals.get(subject);
  }

  /** The points that each feature gave a subject, the most telling first. */
  explain(subject: Subject | undefined): Partial<Record<FeatureName, number>> | undefined {
    const features = this.of(subject)?.features;
    if (!features) return undefined;
    const shares = FEATURE_NAMES.map((name, at) => [name, cell(features, at) * cell(this.#weights, at)] as const);
    const telling = shares.filter(([name, points]) => points !== 0 && name !== "base");
    return Object.fromEntries(telling.sort((a, b) => Math.abs(b[1]) - Math.abs(a[1])));
  }
}

function factOf({ lastStep, turns, scan }: Ledger, subject: Subject, text: string, prominence: number): Fact {
  if (!("event" in subject)) {
    const { kind, age, turnsAgo = 0 } = subject;
    return { kind: COMPUTED_KINDS[kind], speaker: "tool", text, age, turnsAgo, score: 0, prominence };
  }
  const { kind, speaker, origin, line } = subject.event;
  const turnsAgo = turns.length - 1 - subject.turn;
  const score = line < 0 ? 0 : cell(scan.lines.score, line);
  return { kind, speaker, text, age: lastStep - origin.step, turnsAgo, score, prominence };
}
