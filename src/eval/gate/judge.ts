import { type Estimate, sum } from "../statistics.ts";
import type { Evidence } from "./evidence.ts";
import type { OutcomeGains } from "./outcomes.ts";

const FEWEST = { cases: 20, logs: 8, sources: 3, tasks: 10 } as const;
const HIGHEST_COST_RATIO = 1.05;
/** A mean of fractions that cancel needn't come to exactly 0. */
const ROUNDING = 1e-9;
const MOST_NAMED = 5;

export type Verdict = "promote" | "reject" | "not enough evidence";

export interface GateCheck {
  readonly name: "runs" | "must-preserve" | "families" | "evidence" | "recall" | "cost" | "outcomes";
  /** `outranked` is a token figure that task outcomes have overruled. */
  readonly status: "pass" | "fail" | "unclear" | "outranked";
  readonly reason: string;
}

function points(share: number): string {
  return `${share < 0 ? "" : "+"}${(share * 100).toFixed(1)}`;
}

function describe({ mean, interval }: Estimate): string {
  return `${points(mean)} points${interval ? ` (95%: ${points(interval[0])} to ${points(interval[1])})` : ""}`;
}

function directionOf(gain: Estimate | null): GateCheck["status"] {
  if (!gain?.interval) return "unclear";
  return gain.interval[0] > ROUNDING ? "pass" : gain.interval[1] < -ROUNDING ? "fail" : "unclear";
}

function some(names: readonly string[]): string {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return names.slice(0, MOST_NAMED).join(", ") + more;
}

function demand(name: GateCheck["name"], faults: readonly string[], bad: string, good: string): GateCheck {
  return faults.length > 0
    ? { name, status: "fail", reason: `${bad}: ${some(faults)}` }
    : { name, status: "pass", reason: good };
}

function safetyChecks({ failures, mustPreserveLosses, familyGains }: Evidence, method: string): GateCheck[] {
  const failed = failures.filter((failure) => failure.method === method).map(({ subject }) => subject);
  const lost = `It lost ${sum(mustPreserveLosses.map(({ facts }) => facts))} must-preserve facts that the default kept`;
  const losses = mustPreserveLosses.map((loss) => loss.case);
  const worse = familyGains.filter(({ gain }) => gain < -ROUNDING).map((each) => `${each.family} ${points(each.gain)}`);
  return [
    demand("runs", failed, "The candidate failed", "No run of the candidate failed"),
    demand("must-preserve", losses, lost, "It kept every must-preserve fact that the default kept"),
    demand("families", worse, "Recall is worse in some scenario families", "No scenario family is worse"),
  ];
}

function evidenceCheck({ real: { cases, logs, sources } }: Evidence): GateCheck {
  const isEnough = cases >= FEWEST.cases && logs >= FEWEST.logs && sources >= FEWEST.sources;
  const needed = `it takes ${FEWEST.cases}, ${FEWEST.logs} and ${FEWEST.sources}, and fixtures alone never promote`;
  const reason = `Real cases: ${cases}, logs: ${logs}, sources: ${sources}${isEnough ? "" : `; ${needed}`}`;
  return { name: "evidence", status: isEnough ? "pass" : "unclear", reason };
}

/** A bootstrap of a few logs is too sure of itself, so it counts only once there are enough. */
function tokenChecks({ realGain, costRatio }: Evidence, isEnough: boolean): GateCheck[] {
  const recall = realGain ? `Recall on real cases: ${describe(realGain)}` : "There are no real cases";
  const ratio = costRatio ?? 1;
  const cost = `Replays cost ${ratio.toFixed(3)} times the default's, and the bound is ${HIGHEST_COST_RATIO}`;
  return [
    { name: "recall", status: isEnough ? directionOf(realGain) : "unclear", reason: recall },
    { name: "cost", status: ratio <= HIGHEST_COST_RATIO ? "pass" : "fail", reason: cost },
  ];
}

/** Outcomes that lean against the candidate hold it back, even where they are too few to reject it. */
function outcomeCheck({ tasks, finished, notRepeated }: OutcomeGains): { check: GateCheck; decides: boolean } {
  const directions = tasks >= FEWEST.tasks ? [finished, notRepeated].map(directionOf) : [];
  const leansWorse = [finished, notRepeated].some((gain) => (gain?.mean ?? 0) < -ROUNDING);
  const status = directions.includes("fail") ? "fail" : leansWorse || tasks === 0 ? "unclear" : "pass";
  const reason = [
    `Tasks tried under both policies: ${tasks}`,
    finished && `finished ${describe(finished)}`,
    notRepeated && `done without repeating ${describe(notRepeated)}`,
    tasks < FEWEST.tasks && `it takes ${FEWEST.tasks} to decide by them`,
  ];
  const check = { name: "outcomes", status, reason: reason.filter(Boolean).join("; ") } as const;
  return { check, decides: status === "pass" && directions.includes("pass") };
}

export function judge(
  method: string,
  evidence: Evidence,
  gains: OutcomeGains | null,
): { verdict: Verdict; checks: GateCheck[] } {
  const enough = evidenceCheck(evidence);
  const outcomes = gains && outcomeCheck(gains);
  const tokens = tokenChecks(evidence, enough.status === "pass").map(
    (check): GateCheck => (outcomes?.decides && check.status !== "pass" ? { ...check, status: "outranked" } : check),
  );
  const checks = [...safetyChecks(evidence, method), enough, ...tokens, ...(outcomes ? [outcomes.check] : [])];
  const has = (status: GateCheck["status"]): boolean => checks.some((check) => check.status === status);
  return { verdict: has("fail") ? "reject" : has("unclear") ? "not enough evidence" : "promote", checks };
}
