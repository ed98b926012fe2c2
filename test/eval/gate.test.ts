import { describe, expect, it } from "vitest";
import type { Evidence } from "../../src/eval/gate/evidence.ts";
import { judge } from "../../src/eval/gate/judge.ts";
import { compareOutcomes } from "../../src/eval/gate/outcomes.ts";
import { gate } from "../../src/eval/index.ts";
import { registerPolicy } from "../../src/index.ts";
import { precisionFrontier } from "../../src/rank/policies.ts";
import { log, SMALL } from "./support.ts";

const BETTER: Evidence = {
  real: { cases: 60, logs: 20, sources: 5 },
  realGain: { mean: 0.05, interval: [0.02, 0.08] },
  familyGains: [{ family: "rules", gain: 0 }],
  mustPreserveLosses: [],
  costRatio: 1.01,
  failures: [],
  unused: [],
};

/** `tasks` tasks under both policies, of which the first `ours` and `theirs` went well. */
function tried(tasks: number, ours: number, theirs: number, by: "finished" | "repeated" = "finished") {
  const attempt = (task: number, policy: string, wentWell: boolean) =>
    by === "finished" ? { task, policy, finished: wentWell } : { task, policy, finished: true, repeated: !wentWell };
  return Array.from({ length: tasks }, (_, task) => [
    attempt(task, "precision-frontier", task < ours),
    attempt(task, "twin", task < theirs),
  ]).flat();
}

function verdict(change: Partial<Evidence>, outcomes?: ReturnType<typeof tried>) {
  const gains = outcomes && compareOutcomes(outcomes, { default: "precision-frontier", candidate: "twin" }, 1);
  return judge("policy:twin", { ...BETTER, ...change }, gains ?? null).verdict;
}

describe("the rules", () => {
  const worseRecall = { realGain: { mean: -0.05, interval: [-0.08, -0.02] } } as const;
  const loss = { mustPreserveLosses: [{ case: "a", facts: 1 }] };

  it.each([
    ["promote", {}],
    ["promote", { failures: [{ subject: "an unreadable log", reason: "" }] }],
    ["reject", loss],
    ["reject", { familyGains: [{ family: "rules", gain: -0.01 }] }],
    ["reject", { costRatio: 1.06 }],
    ["reject", worseRecall],
    ["reject", { failures: [{ subject: "a", method: "policy:twin", reason: "" }] }],
    ["not enough evidence", { realGain: { mean: 0.05, interval: [-0.01, 0.1] } }],
    ["not enough evidence", { real: { cases: 19, logs: 19, sources: 5 } }],
    ["not enough evidence", { real: { cases: 60, logs: 7, sources: 5 } }],
    ["not enough evidence", { real: { cases: 60, logs: 20, sources: 2 } }],
  ] as const)("answer %s for %j", (expected, change) => expect(verdict(change)).toBe(expected));

  it("put task outcomes above token figures", () => {
    expect(verdict({ ...worseRecall, costRatio: 1.3 }, tried(20, 8, 18))).toBe("promote");
    expect(verdict({}, tried(20, 18, 8))).toBe("reject");
    expect(verdict({}, tried(20, 18, 8, "repeated"))).toBe("reject");
    expect(verdict({}, tried(20, 18, 17))).toBe("not enough evidence");
  });

  it("let no outcomes excuse a lost fact or stand in for real cases, and too few decide nothing", () => {
    expect(verdict(loss, tried(20, 8, 18))).toBe("reject");
    expect(verdict({ real: { cases: 0, logs: 0, sources: 0 } }, tried(20, 8, 18))).toBe("not enough evidence");
    expect(verdict(worseRecall, tried(4, 0, 4))).toBe("reject");
  });
});

describe("gate", () => {
  registerPolicy({ ...precisionFrontier, name: "twin" });
  const outcomes = tried(20, 8, 18);

  it("never promotes on fixtures alone", async () => {
    expect((await gate("twin", { ...SMALL, outcomes })).verdict).toBe("not enough evidence");
  });

  it("promotes on enough real cases and better outcomes", async () => {
    const logs = Array.from({ length: 20 }, (_, at) => log(`shop${at}`, `team${at % 3}`));
    expect(await gate("twin", { ...SMALL, logs, outcomes })).toMatchObject({
      verdict: "promote",
      evidence: { real: { cases: 20, logs: 20, sources: 3 }, realGain: { mean: 0 }, costRatio: 1 },
    });
  });

  it("rejects a policy that drops the user's rules, on a log without labels too", async () => {
    const { verdict, evidence } = await gate("recency", { ...SMALL, budget: 256, logs: [log("shop")] });
    expect(verdict).toBe("reject");
    expect(evidence.mustPreserveLosses.map((loss) => loss.case)).toContainEqual(expect.stringMatching(/^shop@/));
  });

  it.each(["precision-frontier", "unknown"])("refuses the candidate %s", async (name) => {
    await expect(gate(name)).rejects.toThrow("other than the default: recency, twin");
  });
});
