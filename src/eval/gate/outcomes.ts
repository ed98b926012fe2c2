import * as z from "zod/mini";
import { ContextLedgerError } from "../../errors.ts";
import { type Estimate, estimate, groupBy, mean } from "../statistics.ts";
import { resultSchema, succeeded } from "../tasks/results.ts";

export const outcomeSchema = z.object({
  task: z.union([z.string(), z.number()]),
  policy: z.string(),
  finished: z.boolean(),
  /** Whether the user had to repeat themselves. */
  repeated: z.optional(z.boolean()),
  /** The kind of handover. Policies are compared only in the arms that both were tried in. */
  arm: z.optional(z.string()),
});

/** How one attempt at a real task went under one policy. */
export type TaskOutcome = z.infer<typeof outcomeSchema>;

/** The candidate's gain over the default, on the tasks that were tried under both. Above 0 is better. */
export interface OutcomeGains {
  readonly tasks: number;
  readonly finished: Estimate | null;
  readonly notRepeated: Estimate | null;
}

/** Takes the results of task trials too, where only the arms with a packet say anything about a policy. */
export function parseOutcomes(values: readonly unknown[]): TaskOutcome[] {
  return values.flatMap((value, index) => {
    const { data: trial } = resultSchema.safeParse(value);
    if (trial)
      return trial.policy ? { task: trial.task, arm: trial.arm, policy: trial.policy, finished: succeeded(trial) } : [];
    const result = outcomeSchema.safeParse(value);
    if (result.success) return result.data;
    const key = String(result.error.issues[0]?.path[0] ?? "keys");
    const expected = '{ "task": "…", "policy": "…", "finished": true, "repeated": false }';
    throw new ContextLedgerError("malformed-input", `Outcome ${index + 1} has no valid ${key}. Expected ${expected}`);
  });
}

export function compareOutcomes(
  outcomes: readonly TaskOutcome[],
  policies: { readonly candidate: string; readonly default: string },
  seed: number,
): OutcomeGains {
  const paired = [...groupBy(outcomes, ({ task, arm }) => JSON.stringify([String(task), arm])).values()]
    .filter((own) => [policies.candidate, policies.default].every((name) => own.some(({ policy }) => policy === name)))
    .flat();
  const tasks = [...groupBy(paired, ({ task }) => String(task))];
  function gains(wentWell: (outcome: TaskOutcome) => number | null): { cluster: string; value: number }[] {
    return tasks.flatMap(([cluster, attempts]) => {
      const share = (name: string): number | null =>
        mean(attempts.filter(({ policy }) => policy === name).map(wentWell));
      const [theirs, ours] = [share(policies.candidate), share(policies.default)];
      return theirs === null || ours === null ? [] : [{ cluster, value: theirs - ours }];
    });
  }
  const finished = gains((outcome) => Number(outcome.finished));
  const notRepeated = gains(({ repeated }) => (repeated === undefined ? null : Number(!repeated)));
  return {
    tasks: finished.length,
    finished: finished.length > 0 ? estimate(finished, seed) : null,
    notRepeated: notRepeated.length > 0 ? estimate(notRepeated, seed) : null,
  };
}
