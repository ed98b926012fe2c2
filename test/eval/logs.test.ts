import { describe, expect, it } from "vitest";
import { evaluate } from "../../src/eval/index.ts";
import { logConversation } from "../../src/eval/logs/conversation.ts";
import { namesIn } from "../../src/eval/logs/names.ts";
import { keepNewest, maskOldResults } from "../../src/eval/methods/baselines.ts";
import { allMethods, FULL_HISTORY } from "../../src/eval/methods/methods.ts";
import { setUpBench } from "../../src/eval/options.ts";
import { Replay } from "../../src/eval/replay.ts";
import { runCases } from "../../src/eval/run.ts";
import { score } from "../../src/eval/score.ts";
import { estimate } from "../../src/eval/statistics.ts";
import { compact, countTokens } from "../../src/index.ts";
import { readTranscript } from "../../src/input/read.ts";
import { mark, use, user } from "../fog/support.ts";
import { FILES, log, RULE, SMALL } from "./support.ts";

const bench = setUpBench(SMALL);
const neededIn = (input: unknown) =>
  logConversation({ name: "a", input }, bench).cases.map(({ facts }) => facts.map(({ fact }) => fact));

describe("what a log's future needs", () => {
  it("finds files, hashes and identifiers, and no flags or plain words", () => {
    const text = "Open /app/src/tax.py. Run git rev-parse --no-verify-all 9fceb02d0ae5 for parseInvoice, fix/late-412.";
    expect([...namesIn(text)]).toEqual(["src/tax.py", "9fceb02", "parseInvoice", "late-412"]);
  });

  it.each([
    [String.raw`rg '\bparseInvoice\b|def\slate_fees' "\\btax_rules"`, ["parseInvoice", "late_fees", "tax_rules"]],
    [String.raw`printf 'a\tlate_fees\nsrc/tax.py\n'`, ["late_fees", "src/tax.py"]],
    [String.raw`type C:\build_dir .\test_data src\tax_rules.py:12`, ["build_dir", "test_data", "tax_rules"]],
  ])("tells an escape from the start of a name in %s", (text, names) => {
    expect([...namesIn(text)]).toEqual(names);
  });

  it("is the earlier names that later calls use", () => {
    expect(neededIn(log("a").input)).toEqual([FILES]);
  });

  it("leaves out names that were shown again, or that the system prompt holds", () => {
    const { input } = log("a");
    expect(neededIn([{ role: "system", content: FILES[0] }, ...input])).toEqual([]);
    const [call, result] = use("Bash", { command: "ls" }, FILES.join(" "));
    const reads = FILES.map((file_path, id) => ({
      type: "tool_use",
      id: `r${id}`,
      name: "Read",
      input: { file_path },
    }));
    const listedAgain = [...input.slice(0, -6), call, result, { role: "assistant", content: reads }];
    // Only a cut after the second listing takes the names away.
    const { cases } = logConversation({ name: "a", input: listedAgain }, bench);
    expect(cases.map(({ id }) => id)).toEqual([`a@${listedAgain.length - 1}`]);
  });

  it("reports a secret that was needed without its value", async () => {
    const { input } = log("a");
    const [password, inUrl, left, right] = [
      "Xk9mQ2vLp8Zr4Tn7",
      "otterTwo_9981x",
      "wJalrXUtnFEMIabc",
      "bPxRfiCYzz81kfLq",
    ];
    const remote = `https://deploy:${inUrl}@git.example/billing.git`;
    const settings = `DB_PASSWORD=${password}\nREMOTE=${remote}\nAWS_SECRET_ACCESS_KEY=${left}/${right}\nTABLE=late_fees`;
    const logIn = use("Bash", { command: `dump ${password} late_fees ${left}/${right}; git fetch ${remote}` });
    const history = [input[0], ...use("Bash", { command: "cat .env" }, settings), ...input.slice(1), ...logIn];
    expect(neededIn(history)).toEqual([[...FILES, "[masked]", "late_fees", "[masked]", "[masked]", "[masked]"]]);
    const report = JSON.stringify(await evaluate({ ...SMALL, logs: [{ name: "a", input: history }] }));
    for (const secret of [password, inUrl, left, right]) expect(report).not.toContain(secret);
  });

  it("scores recall and precision", () => {
    const [subject] = logConversation(log("a"), bench).cases;
    const text = "billing/tax_rules.py, otherName, another_name and a_third_name";
    expect(score(text, subject)).toMatchObject({ recall: 1 / 3, precision: 1 / 4 });
  });
});

describe("the rivals", () => {
  const { messages } = readTranscript(log("a").input);

  it.each([256, 500, 1000])("fill %i tokens and no more, and keep the opening request", (budget) => {
    const text = keepNewest(messages, budget, countTokens);
    expect(budget - countTokens(text)).toBeOneOf([0, 1, 2]);
    expect(text).toContain(RULE);
  });

  it("reach further back with old results masked", () => {
    expect(keepNewest(messages, 800, countTokens)).not.toContain("The fault is in");
    expect(maskOldResults(messages, 800, countTokens)).toContain("The fault is in");
  });

  it("fail, and score nothing, where they throw or pass the budget", () => {
    const greedy = { ...FULL_HISTORY, role: "rival" } as const;
    const broken = { ...greedy, compact: () => JSON.parse("private words") };
    expect(runCases(logConversation(log("a"), bench), [greedy, broken], bench)).toMatchObject([
      { recall: 0, failure: expect.stringContaining("the budget is 500") },
      { recall: 0, failure: "It threw SyntaxError" },
    ]);
  });
});

describe("the replay", () => {
  const { input } = log("a");
  const requests = [...input.keys()].filter((at) => input[at].role === "assistant").map((at) => input.slice(0, at));
  function cost(name: string, prices = {}) {
    const priced = setUpBench({ ...SMALL, ...prices });
    const method = allMethods().find((each) => each.name === name);
    return new Replay(logConversation(log("a"), priced), priced).cost(method);
  }

  it("without a cache, costs what the real loop sends", () => {
    const receipts = requests.map((request) => compact(request, { trigger: SMALL.trigger }).receipt);
    const noCache = { cacheReadPrice: 1, cacheWritePrice: 1 };
    const sent = (key: "tokensBefore" | "tokensAfter") => receipts.reduce((sum, receipt) => sum + receipt[key], 0);
    expect(cost("full-history", noCache)).toBe(sent("tokensBefore"));
    expect(sent("tokensAfter")).toBeLessThan(sent("tokensBefore") * 0.8);
    expect(cost("compact", noCache) / sent("tokensAfter")).toBeCloseTo(1, 1);
  });

  it("charges for the broken cache, and for a summariser", () => {
    const freeReads = { cacheReadPrice: 0, cacheWritePrice: 1 };
    expect(cost("full-history", freeReads)).toBe(compact(requests.at(-1)).receipt.tokensBefore);
    expect(cost("compact", freeReads)).toBeGreaterThan(cost("full-history", freeReads));
    expect(cost("replace")).toBeGreaterThan(cost("compact"));
    expect(cost("augment")).toBeGreaterThan(cost("replace"));
  });
});

describe("evaluate", () => {
  it("holds every method to the size of a log's own summary, and uses its facts", async () => {
    const { input } = log("a");
    const summary = `${FILES[0]} is at fault. ${"The work goes on. ".repeat(70)}`;
    const compacted = [...input.slice(0, -6), mark(0, { content: summary }), ...input.slice(-6)];
    const facts = [{ kind: "rule", fact: "Leave vendor/ alone", evidence: [["absent"], ["never edit", "`vendor/`"]] }];
    const { runs } = await evaluate({ ...SMALL, logs: [{ name: "a", input: compacted, facts }] });
    const atSummary = runs.filter(({ suite }) => suite.endsWith("at-summary"));
    expect(new Set(atSummary.map(({ budget }) => budget))).toEqual(new Set([countTokens(summary)]));
    expect(runs.filter(({ method }) => method === "own-summary")).toMatchObject([
      { suite: "facts-at-summary", recall: 0, lost: [{ fact: "Leave vendor/ alone", mustPreserve: true }] },
      { suite: "needs-at-summary", recall: 1 / 3 },
    ]);
    expect(runs).toContainEqual(expect.objectContaining({ suite: "facts", method: "compact", recall: 1 }));
  });

  const labels = [{ kind: "rule", fact: "Leave vendor/ alone", evidence: [["vendor/"]] }];
  it.each([
    ["the longer", undefined, "long", "short"],
    ["the one with labelled facts", labels, "short", "long"],
  ])("counts %s of two forks, in whichever order they come", async (_which, facts, kept, dropped) => {
    const { input } = log("a");
    const forks = [
      { name: "short", input, facts },
      { name: "long", input: [...input, user("Thanks.")] },
    ];
    for (const logs of [forks, forks.toReversed()]) {
      const { runs, replays, unused } = await evaluate({ ...SMALL, logs });
      expect(new Set([...runs, ...replays].map(({ conversation }) => conversation))).toEqual(new Set([kept]));
      expect(unused).toEqual([{ subject: dropped, reason: `It opens just as ${kept} does` }]);
    }
  });

  it("lists the logs that it couldn't use, and shows progress", async () => {
    const seen: string[] = [];
    const { suites, failures, unused } = await evaluate({
      ...SMALL,
      logs: [
        log("a"),
        () => ({ ...log("a"), name: "copy" }),
        { name: "short", input: [user("Hi")] },
        { name: "bad", input: {} },
        { ...log("b"), facts: [{ fact: "No evidence", evidence: [[" "]] }] },
      ],
      onProgress: (done, total, name) => seen.push(`${done}/${total} ${name}`),
    });
    expect(suites).toMatchObject([{ suite: "needs", cases: 1 }]);
    expect([unused, failures].map((list) => list.map(({ subject }) => subject))).toEqual([
      ["copy", "short"],
      ["bad", "b"],
    ]);
    expect(seen.slice(0, 2)).toEqual(["0/5 a", "1/5 copy"]);
  });
});

it("draws whole conversations in the bootstrap", () => {
  const values = Array.from({ length: 400 }, (_, at) => at % 2);
  const interval = (clusterOf: (at: number) => number) =>
    estimate(
      values.map((value, at) => ({ value, cluster: String(clusterOf(at)) })),
      1,
    ).interval;
  expect(interval((at) => at)).toEqual([expect.closeTo(0.451, 2), expect.closeTo(0.549, 2)]);
  expect(interval((at) => at % 2)).toEqual([0, 1]);
  expect(interval(() => 0)).toBeNull();
});
