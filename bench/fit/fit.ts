// Selection is made smooth so that it has a gradient: a row is chosen with a chance that rises with its score, over a
// threshold that makes the expected size equal the budget. The weights then maximise the chance of keeping each fact.
import { sum } from "../../src/eval/statistics.ts";
import { FEATURE_NAMES, FEATURES, type FeatureName } from "../../src/rank/features.ts";
import { POINTS_TO_DOUBLE } from "../../src/rank/ranking.ts";
import type { Source } from "./cases.ts";
import type { Example, Row, Target } from "./examples.ts";

/** Room for ranked rows. Two sizes, so that the order is right beyond the default packet too. */
const BUDGETS = [3000, 7000] as const;
/** What a whole case counts for. Names that come free are a weaker sign of need than a label. */
const CASE_WEIGHT: Readonly<Record<Source, number>> = { labelled: 1, "used-next": 0.14, "summary-kept": 0.05 };
const RULE_WEIGHT = 2;
/** Pulls each weight towards 0, so that one repository can't earn a large one. */
const RIDGE = 0.002;
const ROUNDS = 80;
const STEP_SIZE = 0.08;
/** A fact that nothing would keep has this chance all the same, and so doesn't drag the weights after it. */
const LUCK = 0.05;

function scoreOf({ columns, values }: Row, weights: Float64Array): number {
  let score = 0;
  for (let at = 0; at < columns.length; at++)
    score += (weights[columns[at] as number] as number) * (values[at] as number);
  return score;
}

/** Each row's chance of being chosen, and the threshold, by Newton's method. */
function choose(
  rows: readonly Row[],
  odds: readonly number[],
  budget: number,
): { chances: Float64Array; threshold: number } {
  const chances = new Float64Array(rows.length);
  let threshold = Math.log(sum(rows.map(({ tokens }, at) => tokens * (odds[at] as number))) / budget);
  for (let round = 0, excess = budget; round < 20 && Math.abs(excess) > 5; round++) {
    const bar = Math.exp(threshold);
    let slope = 1;
    excess = -budget;
    rows.forEach(({ tokens, isRequired }, at) => {
      const chance = isRequired ? 1 : (odds[at] as number) / ((odds[at] as number) + bar);
      chances[at] = chance;
      excess += tokens * chance;
      slope += tokens * chance * (1 - chance);
    });
    threshold += Math.max(-2, Math.min(2, excess / slope));
  }
  return { chances, threshold };
}

/** Adds to `pulls` how the log of the chance of keeping a fact grows with each row's score. */
function pullOf({ alternatives }: Target, chances: Float64Array, weight: number, pulls: Float64Array): void {
  const missed = (rows: readonly number[]): number =>
    rows.reduce((chance, row) => chance * (1 - (chances[row] as number)), 1);
  const kept = alternatives.map((spans) => spans.reduce((chance, rows) => chance * (1 - missed(rows)), 1));
  const lost = kept.reduce((chance, each) => chance * (1 - each), 1);
  if (lost < 1e-6) return;
  alternatives.forEach((spans, at) => {
    const own = kept[at] as number;
    for (const rows of spans) {
      const pull =
        ((weight / (1 - lost + LUCK)) * (lost / (1 - own)) * own * missed(rows)) / (1 - missed(rows) + 1e-12);
      for (const row of rows) pulls[row] = (pulls[row] as number) + pull * (chances[row] as number);
    }
  });
}

function addGradient({ rows, targets, source }: Example, weights: Float64Array, gradient: Float64Array): void {
  const odds = rows.map((row) => Math.exp(scoreOf(row, weights)));
  const size = sum(rows.map(({ tokens }) => tokens));
  const pulls = new Float64Array(rows.length);
  for (const budget of BUDGETS.filter((tokens) => tokens < size)) {
    const { chances } = choose(rows, odds, budget);
    const own = new Float64Array(rows.length);
    for (const target of targets) {
      const weight = (CASE_WEIGHT[source] * (target.kind === "rule" ? RULE_WEIGHT : 1)) / targets.length;
      pullOf(target, chances, weight, own);
    }
    // Whatever a row gains, it takes from the rows at the threshold.
    const margins = rows.map(({ tokens }, at) => tokens * (chances[at] as number) * (1 - (chances[at] as number)));
    const price = own.reduce((total, pull) => total + pull, 0) / (sum(margins) + 1e-9);
    margins.forEach((margin, at) => {
      pulls[at] = (pulls[at] as number) + (own[at] as number) - price * margin;
    });
  }
  rows.forEach(({ columns, values }, row) => {
    for (let at = 0; at < columns.length; at++) {
      const column = columns[at] as number;
      gradient[column] = (gradient[column] as number) + (pulls[row] as number) * (values[at] as number);
    }
  });
}

/** Gradient ascent with Adam's step sizes, held to each feature's sign. */
function ascend(examples: readonly Example[]): Float64Array {
  const weights = new Float64Array(FEATURE_NAMES.length);
  const moments = FEATURE_NAMES.map(() => ({ mean: 0, square: 0 }));
  const mass = sum(examples.map(({ source }) => CASE_WEIGHT[source]));
  for (let round = 1; round <= ROUNDS; round++) {
    const gradient = new Float64Array(weights.length);
    for (const example of examples) addGradient(example, weights, gradient);
    moments.forEach((moment, at) => {
      const slope = (gradient[at] as number) / mass - RIDGE * (weights[at] as number);
      moment.mean += 0.2 * (slope - moment.mean);
      moment.square += 0.05 * (slope * slope - moment.square);
      const direction = moment.mean / (1 - 0.8 ** round) / (Math.sqrt(moment.square / (1 - 0.95 ** round)) + 1e-6);
      const weight = (weights[at] as number) + STEP_SIZE * Math.min(1, 2 - (2 * round) / ROUNDS) * direction;
      const sign = FEATURES[FEATURE_NAMES[at] as FeatureName];
      weights[at] = sign === "+" ? Math.max(0, weight) : sign === "-" ? Math.min(0, weight) : weight;
    });
  }
  return weights;
}

/** Integer points for each feature. `base` is set so that a row at a typical threshold has a prominence of 1. */
export function fitRanking(examples: readonly Example[]): Record<FeatureName, number> {
  const weights = ascend(examples);
  const [budget] = BUDGETS;
  const thresholds = examples
    .filter(({ rows }) => sum(rows.map(({ tokens }) => tokens)) > budget)
    .map(
      ({ rows }) =>
        choose(
          rows,
          rows.map((row) => Math.exp(scoreOf(row, weights))),
          budget,
        ).threshold,
    )
    .sort((a, b) => a - b);
  const base = FEATURE_NAMES.indexOf("base");
  weights[base] = (weights[base] as number) - (thresholds[thresholds.length >> 1] ?? 0);
  const points = (at: number): number => Math.round(((weights[at] as number) * POINTS_TO_DOUBLE) / Math.LN2) + 0;
  return Object.fromEntries(FEATURE_NAMES.map((name, at) => [name, points(at)])) as Record<FeatureName, number>;
}
