import { quotient } from "../../fog/counts.ts";
import { writePacket } from "../../packet/packet.ts";
import type { Case, Conversation } from "../case.ts";
import { failuresOf } from "../evaluate.ts";
import { policyMethod } from "../methods/methods.ts";
import type { Bench } from "../options.ts";
import { type Failure, type Run, replayCosts, runCases } from "../run.ts";
import { measureEach, type Sources } from "../sources.ts";
import { type Estimate, estimate, groupBy, mean, sum } from "../statistics.ts";

export interface Policies {
  readonly candidate: string;
  readonly default: string;
}

/** What paired runs of two policies show. Gains are the candidate's recall less the default's. */
export interface Evidence {
  readonly real: { readonly cases: number; readonly logs: number; readonly sources: number };
  readonly realGain: Estimate | null;
  readonly familyGains: readonly { readonly family: string; readonly gain: number }[];
  /** The cases in which the candidate lost must-preserve facts that the default kept. */
  readonly mustPreserveLosses: readonly { readonly case: string; readonly facts: number }[];
  /** The cost of replaying the conversations under the candidate, over that under the default. */
  readonly costRatio: number | null;
  readonly failures: readonly Failure[];
  readonly unused: readonly Failure[];
}

interface Pair {
  readonly run: Run;
  readonly gain: number;
  readonly mustPreserveLost: number;
}

/** A log without labels still has the events that the ledger marks as must-preserve. */
function protectedEventsLost({ history, budget }: Case, policies: Policies, { options }: Bench): number {
  function shown(policy: string): string[] {
    return writePacket(history, { ...options, budget, policy })
      .receipt.events.filter(({ mustPreserve, packetLines }) => mustPreserve && packetLines.length > 0)
      .map(({ source }) => `${source.message} ${source.part} ${source.start}`);
  }
  const theirs = new Set(shown(policies.candidate));
  return shown(policies.default).filter((event) => !theirs.has(event)).length;
}

function pairUp(subject: Case, [ours, theirs]: readonly [Run, Run], policies: Policies, bench: Bench): Pair {
  const lostAnyway = new Set(ours.lost.map(({ fact }) => fact));
  const labelled = theirs.lost.filter(({ fact, mustPreserve }) => mustPreserve && !lostAnyway.has(fact)).length;
  const isUnlabelled = subject.suite === "needs" && !ours.failure && !theirs.failure;
  const mustPreserveLost = isUnlabelled ? protectedEventsLost(subject, policies, bench) : labelled;
  return { run: theirs, gain: theirs.recall - ours.recall, mustPreserveLost };
}

interface Comparison {
  readonly pairs: readonly Pair[];
  readonly costs: readonly (readonly [ours: number, theirs: number])[];
  readonly failures: readonly Failure[];
}

function compareOn(conversation: Conversation, policies: Policies, bench: Bench): Comparison {
  const methods = [policyMethod(policies.default), policyMethod(policies.candidate)];
  const pairs: Pair[] = [];
  const failures: Failure[] = [];
  // The cuts at a harness's summary would count some moments twice.
  for (const subject of conversation.cases.filter(({ ownSummary }) => ownSummary === undefined)) {
    const runs = runCases({ ...conversation, cases: [subject] }, methods, bench) as [Run, Run];
    failures.push(...failuresOf(runs));
    pairs.push(pairUp(subject, runs, policies, bench));
  }
  const replayed = replayCosts(conversation, methods, bench);
  const [ours, theirs] = replayed.costs;
  const costs = ours && theirs && ours.compactions > 0 ? [[ours.cost, theirs.cost] as const] : [];
  return { pairs, costs, failures: [...failures, ...replayed.failures] };
}

export async function gatherEvidence(policies: Policies, sources: Sources, bench: Bench): Promise<Evidence> {
  const { results, failures, unused } = await measureEach(sources, bench, (each) => compareOn(each, policies, bench));
  const pairs = results.flatMap((result) => result.pairs);
  const costs = results.flatMap((result) => result.costs);

  const real = pairs.filter(({ run }) => run.suite !== "fixtures");
  const families = groupBy(
    pairs.filter(({ run }) => run.suite === "fixtures"),
    ({ run }) => run.group,
  );
  const gains = real.map(({ run, gain }) => ({ cluster: run.conversation, value: gain }));
  return {
    real: {
      cases: real.length,
      logs: groupBy(real, ({ run }) => run.conversation).size,
      sources: groupBy(real, ({ run }) => run.group).size,
    },
    realGain: real.length > 0 ? estimate(gains, bench.settings.seed) : null,
    familyGains: [...families].map(([family, own]) => ({ family, gain: mean(own.map(({ gain }) => gain)) ?? 0 })),
    mustPreserveLosses: pairs
      .filter(({ mustPreserveLost }) => mustPreserveLost > 0)
      .map(({ run, mustPreserveLost }) => ({ case: run.case, facts: mustPreserveLost })),
    costRatio: quotient(sum(costs.map(([, theirs]) => theirs)), sum(costs.map(([ours]) => ours))),
    failures: [...failures, ...results.flatMap((result) => result.failures)],
    unused,
  };
}
