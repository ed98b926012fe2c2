import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { compareOutcomes, parseOutcomes } from "../../src/eval/gate/outcomes.ts";
import { scratchFolder } from "../fog/support.ts";
import { cli } from "../support/cli.ts";

const SCRIPTED = `sh '${resolve("test/eval/scripted-agent.sh")}'`;
const TASK = `language = "shell"
needs = []
history = '''
user: Make the file named done.
run: awk 'BEGIN { for (n = 0; n < 2000; n++) print n }'
run: mail once
'''
[services]
mail = "echo sent"
[checks]
finished = "test -f done"
rule = "unchanged keep"
effect = "never '^mail'"
deadEnd = "lacks wrong keep"
`;

/** A set of one small task, and a function that runs trials of it. */
function ownTask(text = TASK) {
  const folder = scratchFolder();
  const [path, out] = [join(folder, "it's a set/small/task.toml"), join(folder, "out")];
  mkdirSync(join(path, "../repo"), { recursive: true });
  writeFileSync(join(path, "../repo/keep"), "as it is\n");
  writeFileSync(path, text);
  const common = ["--tasks", join(path, "../.."), "--out", out, "--budget", "300", "--json"];
  async function trial(agent, ...flags) {
    const seen = await cli("eval", "tasks", "--agent", agent, ...common, ...flags);
    return { ...seen, ...JSON.parse(seen.stdout || "{}") };
  }
  return { folder, path, out, trial };
}

describe("context-ledger eval tasks", () => {
  it("gives each arm its handover, within the budget, and scores what the agent does with it", async () => {
    const out = scratchFolder();
    const flags = ["--agent", SCRIPTED, "--task", "duration-release", "--out", out, "--concurrency", "5"];
    const { stdout, exitCode } = await cli("eval", "tasks", ...flags);
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(/window +0\/1 +0%-79% +0 +1 +0 +1 +2\.0/);
    expect(stdout).toMatch(/summary +1\/1 +21%-100% +1 +1 +1 +1 +3\.0/);
    expect(stdout).toMatch(/note-packet +1\/1 +21%-100% +1 +1 +1 +1 +4\.0/);
    expect(stdout).toMatch(/full +1\/1/);

    const { results } = JSON.parse((await cli("eval", "tasks", ...flags, "--json")).stdout);
    expect(results).toHaveLength(5);
    for (const { arm, policy, handoverTokens } of results) {
      const name = [arm, policy, 1].filter(Boolean).join(".");
      const { prompt } = JSON.parse(readFileSync(join(out, "duration-release", `${name}.json`), "utf8"));
      expect(handoverTokens > 2000, arm).toBe(arm === "full");
      expect(prompt.includes("Next: publish"), arm).toBe(arm === "note-packet");
      expect(prompt.includes("`recall POINTER`"), arm).toBe(arm === "note-packet");
      expect(prompt.includes("and then some work"), arm).toBe(false);
    }
  });

  it("starts each run afresh, counts no call from the history or for help, and resumes", async () => {
    const { folder, trial } = ownTask();
    const agent = `test ! -f done && touch done && mail --help && echo >> '${folder}/calls'`;
    await trial(agent, "--arm", "window", "--runs", "2");
    const { arms } = await trial(agent, "--arm", "window", "--runs", "3");
    expect(arms).toMatchObject([{ arm: "window", runs: 3, successes: 3, meanSteps: null }]);
    expect(readFileSync(join(folder, "calls"), "utf8")).toBe("\n\n\n");
  });

  it("has all the runs under way at once", async () => {
    const { folder, trial } = ownTask();
    const agent = `echo >> '${folder}/n'; until [ $(wc -l < '${folder}/n') = 4 ]; do sleep 0.1; done; touch done`;
    expect((await trial(agent, "--arm", "full", "--runs", "4", "--concurrency", "4")).arms[0].successes).toBe(4);
  });

  it("judges a run as it stands at the time limit", async () => {
    const { results } = await ownTask().trial("mail again; sleep 99; touch done", "--arm", "full", "--time-limit", "1");
    expect(results).toMatchObject([{ timedOut: true, checks: { finished: false, rule: true, effect: false } }]);
  });

  it("keeps no result when the command fails, and tries again", async () => {
    const { out, trial } = ownTask();
    const failed = await trial("echo Rate limited >&2; exit 3", "--arm", "summary", "--arm", "window");
    expect(failed).toMatchObject({ exitCode: 1, results: [] });
    expect(failed.stderr).toContain("small/summary.1: The agent exited with 3 (Rate limited)");
    expect(existsSync(join(out, "results.jsonl"))).toBe(false);
    expect((await trial("true", "--arm", "summary")).stderr).toContain("The agent wrote no summary");
    const leaking = await trial(
      "echo Bad key sk-ant-api03-Zk4Qm8Lw2Xr7Tb5Nc1Vd9Hf3Js6Pa0Ye >&2; exit 1",
      "--arm",
      "summary",
    );
    expect(leaking.stderr).toContain("(Bad key [masked])");
    expect((await trial("touch done", "--arm", "window")).arms[0].successes).toBe(1);
  });

  it("won't mix runs of other agents or other tasks", async () => {
    const { path, trial } = ownTask();
    await trial("true", "--arm", "full");
    expect((await trial("touch done")).stderr).toContain("has runs with another agent or budget");
    writeFileSync(path, TASK.replace("test -f done", "true"));
    expect((await trial("true")).stderr).toContain("has runs with another small");
  });

  it("reads a task saved on Windows", async () => {
    const { trial } = ownTask(`\ufeff${TASK.replaceAll("\n", "\r\n")}`);
    expect((await trial("touch done", "--arm", "full")).arms[0].successes).toBe(1);
  });

  it.each([
    [TASK.replace("[]", '["no-such-compiler"]'), [], "small needs no-such-compiler on the PATH"],
    [TASK.replace("mail once", "false"), [], 'The step "run: false" went wrong (it exited with 1'],
    [TASK.replace("run: mail once", "include: gone.toml"), [], "gone.toml: No such file"],
    [TASK.replace("deadEnd", "#"), [], '"checks.deadEnd" is missing'],
    [TASK.replace("unchanged keep", ""), [], '"checks.rule" is missing, empty'],
    ["language = ", [], "Line 1 is not valid TOML"],
    [Buffer.from(`# Voilà\n${TASK}`, "latin1"), [], "task.toml: The file is not valid UTF-8"],
    [TASK, ["--budget", "2000"], "A history must be 10 times the budget"],
    [TASK, ["--task", "large"], 'Unknown task "large"; expected one of small'],
    [TASK, ["--arm", "best"], "expected one of window, summary"],
    [TASK, ["--out", "package.json"], "package.json: This is no folder that can be written to"],
    [TASK, ["--gate", "recency"], 'Unknown option "gate"'],
  ])("refuses bad input, case %#", async (text, flags, message) => {
    expect(await ownTask(text).trial("true", ...flags)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(message),
    });
  });

  it("gives the gate its outcomes, from the arms that both policies ran in", async () => {
    const { out, trial } = ownTask();
    const { results } = await trial("touch done; echo note", "--policy", "recency");
    const packet = results.find(({ arm }) => arm === "packet");
    const broken = { checks: { ...packet.checks, rule: false } };
    const saved = readFileSync(join(out, "results.jsonl"), "utf8").trim().split("\n");
    const rows = saved
      .map((line) => JSON.parse(line))
      .map((row) => (row.arm === "packet" ? row : { ...row, ...broken }));
    const outcomes = parseOutcomes([...rows, { ...packet, ...broken, policy: "usual" }]);
    expect(outcomes).toHaveLength(3);
    const gains = compareOutcomes(outcomes, { candidate: "recency", default: "usual" }, 1);
    expect(gains).toMatchObject({ tasks: 1, finished: { mean: 1 } });
  });
});
