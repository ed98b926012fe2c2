/** Each signal, and what it is a share of. */
export const SAMPLES_OF = {
  errorSteps: "steps",
  corrections: "userMessages",
  repeatedInstructions: "userMessages",
  rereads: "reads",
  repeatedCommands: "commands",
} as const;

export const SIGNAL_COUNTS = [
  "userMessages",
  "corrections",
  "repeatedInstructions",
  "reads",
  "rereads",
  "commands",
  "repeatedCommands",
] as const;
export const COUNTS = ["steps", "errorSteps", ...SIGNAL_COUNTS] as const;

export type Signal = keyof typeof SAMPLES_OF;
export type CountName = (typeof COUNTS)[number];
export type Counts = Record<CountName, number>;
/** The further signals of fog, each beside the count that it is a share of. */
export type FogSignals = Readonly<Record<(typeof SIGNAL_COUNTS)[number], number>>;

/** One thing to count, and the index of the message that shows it. */
export interface Sighting {
  readonly name: CountName;
  readonly message: number;
}

/** Raw counts in and out of the windows. Tallies with one window size add up. */
export interface Tally {
  readonly windowSteps: number;
  compactions: number;
  readonly post: Counts;
  readonly baseline: Counts;
}

export function emptyCounts(): Counts {
  return Object.fromEntries(COUNTS.map((name) => [name, 0])) as Counts;
}

export function emptyTally(windowSteps: number): Tally {
  return { windowSteps, compactions: 0, post: emptyCounts(), baseline: emptyCounts() };
}

export function addCounts(total: Counts, more: Counts): void {
  for (const name of COUNTS) total[name] += more[name];
}

/** Null, never Infinity or NaN, where there is nothing to divide by. */
export function quotient(dividend: number | null, divisor: number | null): number | null {
  return dividend === null || !divisor ? null : dividend / divisor;
}
