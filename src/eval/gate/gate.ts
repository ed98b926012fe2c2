import * as z from "zod/mini";
import { ContextLedgerError } from "../../errors.ts";
import { parseWith } from "../../options.ts";
import { getPolicy, policyNames } from "../../rank/policies.ts";
import { policyMethod } from "../methods/methods.ts";
import { setUpBench } from "../options.ts";
import { sourcesSchema } from "../sources.ts";
import { type Evidence, gatherEvidence, type Policies } from "./evidence.ts";
import { type GateCheck, judge, type Verdict } from "./judge.ts";
import { compareOutcomes, type OutcomeGains, outcomeSchema } from "./outcomes.ts";

const gateSchema = z.extend(sourcesSchema, { outcomes: z.optional(z.array(outcomeSchema)) });
export type GateOptions = z.infer<typeof gateSchema>;

export interface GateResult extends Policies {
  readonly verdict: Verdict;
  readonly checks: readonly GateCheck[];
  readonly evidence: Evidence;
  readonly outcomes: OutcomeGains | null;
}

/** Judges a registered policy against the default, on the fixtures and the given logs. It changes no default. */
export async function gate(candidate: string, options?: GateOptions): Promise<GateResult> {
  const given = parseWith(gateSchema, options);
  const policies = { candidate, default: getPolicy().name };
  const others = policyNames().filter((name) => name !== policies.default);
  if (!others.includes(candidate)) {
    const expected = `a registered policy other than the default: ${others.join(", ")}`;
    throw new ContextLedgerError("invalid-option", `Invalid candidate: expected ${expected}`);
  }
  const bench = setUpBench(given);
  const evidence = await gatherEvidence(policies, { ...given, fixtures: true }, bench);
  const outcomes = given.outcomes ? compareOutcomes(given.outcomes, policies, bench.settings.seed) : null;
  return { ...policies, ...judge(policyMethod(candidate).name, evidence, outcomes), evidence, outcomes };
}
