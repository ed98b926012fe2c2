import * as z from "zod/mini";
import { type Interval, rateInterval } from "../../fog/intervals.ts";
import { groupBy, mean } from "../statistics.ts";
import { ARMS, type Arm, CHECKS, type Check } from "./settings.ts";

export const resultSchema = z.object({
  task: z.string(),
  arm: z.enum(ARMS),
  /** Only in the arms that have a packet. */
  policy: z.optional(z.string()),
  run: z.int(),
  checks: z.record(z.enum(CHECKS), z.boolean()),
  /** Null if the agent command reported none. */
  steps: z.nullable(z.int()),
  seconds: z.number(),
  timedOut: z.boolean(),
  handoverTokens: z.int(),
});

/** One run of one task in one arm. */
export type TrialResult = z.infer<typeof resultSchema>;

export interface ArmScore {
  readonly arm: Arm;
  readonly policy?: string;
  readonly runs: number;
  readonly successes: number;
  readonly interval: Interval | null;
  /** How many runs passed each check. */
  readonly passed: Readonly<Record<Check, number>>;
  readonly meanSteps: number | null;
  readonly meanHandoverTokens: number | null;
  /** The tasks in which any run failed a check. */
  readonly lost: readonly string[];
}

export function succeeded({ checks }: TrialResult): boolean {
  return CHECKS.every((check) => checks[check]);
}

export function scoreArms(results: readonly TrialResult[]): ArmScore[] {
  const ordered = results.toSorted((a, b) => ARMS.indexOf(a.arm) - ARMS.indexOf(b.arm));
  return [...groupBy(ordered, ({ arm, policy }) => `${arm} ${policy}`).values()].map((own) => {
    const { arm, policy } = own[0] as TrialResult;
    const successes = own.filter(succeeded).length;
    const passed = CHECKS.map((check) => [check, own.filter(({ checks }) => checks[check]).length]);
    return {
      arm,
      policy,
      runs: own.length,
      successes,
      interval: rateInterval({ events: successes, samples: own.length }),
      passed: Object.fromEntries(passed),
      meanSteps: mean(own.map(({ steps }) => steps)),
      meanHandoverTokens: mean(own.map(({ handoverTokens }) => handoverTokens)),
      lost: [...new Set(own.filter((result) => !succeeded(result)).map(({ task }) => task))].sort(),
    };
  });
}
