import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { findRegressions } from "../../src/eval/gate/baseline.ts";
import { scratchFolder } from "../fog/support.ts";
import { cli } from "../support/cli.ts";
import { log } from "./support.ts";

const SMALL = ["--budget", "500", "--per-family", "1"];
const MAIN = new URL("../../src/index.ts", import.meta.url);

function folderWith(files: Record<string, unknown>) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
  return folder;
}

describe("context-ledger eval", () => {
  it("reports on a folder, with the facts beside a log, and lists what went wrong", async () => {
    const facts = [{ kind: "goal", fact: "A goal \x1b[31mnever stated", evidence: [["absent words"]] }];
    const folder = folderWith({ "shop.json": log("shop").input, "shop.facts.json": facts, "stray.json": {} });
    const { stdout, exitCode } = await cli("eval", folder, ...SMALL, "--trigger", "2048");
    expect(exitCode).toBe(0);
    expect(stdout).toContain("went on to need, at 500 tokens: 1 case from 1 log");
    expect(stdout).toContain("Cache-priced replay of the 1 log");
    expect(stdout).toMatch(/facts shop@\d+: compact kept 0%\. Lost A goal never stated/);
    expect(stdout).toMatch(/Failures \(1\)\n.*stray\.json/);
  });

  it("takes facts from a folder, and refuses one that has none for these logs", async () => {
    const folder = folderWith({ "shop.json": log("shop").input });
    const facts = [{ fact: "The rule", evidence: [["Never edit"]] }];
    const labelled = await cli("eval", folder, ...SMALL, "--facts", folderWith({ "shop.json": facts }));
    expect(labelled.stdout).toContain("Labelled facts, at 500 tokens: 1 case");
    expect(await cli("eval", folder, ...SMALL, "--facts", folderWith({ "shop.facts.json": facts }))).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("Expected a file such as shop.json"),
    });
  });

  it("takes each log's source from a file", async () => {
    const folder = folderWith({ "a.json": log("a").input, "b.json": log("b").input });
    const sources = join(folderWith({ "sources.json": { a: "shop", b: "bank" } }), "sources.json");
    expect((await cli("eval", folder, ...SMALL)).stdout).toContain("2 logs and 1 source");
    expect((await cli("eval", folder, ...SMALL, "--sources", sources)).stdout).toContain("2 logs and 2 sources");
  });

  it("compares a policy that a module exports", async () => {
    const policy = 'export default { name: "flat", worth: () => 1 };';
    const folder = folderWith({ "shop.json": log("shop").input, "flat.mjs": policy });
    const { stdout } = await cli("eval", folder, ...SMALL, "--load", join(folder, "flat.mjs"), "--json");
    expect(JSON.parse(stdout).runs).toContainEqual(expect.objectContaining({ method: "policy:flat" }));
  });

  it("gates a module that registers a policy, with an exit code for each verdict", async () => {
    const registers = (policy: string) => `import { registerPolicy } from "${MAIN}";
      import { precisionFrontier } from "${new URL("rank/policies.ts", MAIN)}";
      registerPolicy(${policy});`;
    const folder = folderWith({
      "twin.mjs": registers('{ ...precisionFrontier, name: "twin" }'),
      "broken.mjs": registers('{ name: "broken", worth: () => null.worth }'),
      "outcomes.jsonl": '{"task":1,"policy":"twin","finished":true}\r\n',
    });
    const outcomes = ["--outcomes", join(folder, "outcomes.jsonl")];
    expect(await cli("eval", ...SMALL, "--gate", join(folder, "twin.mjs"), ...outcomes)).toMatchObject({
      exitCode: 3,
      stdout: expect.stringMatching(/fixtures alone never promote.*under both policies: 0.*: not enough evidence\n$/s),
    });
    expect(await cli("eval", ...SMALL, "--gate", join(folder, "broken.mjs"))).toMatchObject({
      exitCode: 2,
      stdout: expect.stringMatching(/The candidate failed.*: reject\n$/s),
    });
  });

  it.each([
    [["--outcomes", "$/a.json"], "--outcomes needs --gate"],
    [["--gate", "recency", "--outcomes", "$/a.json"], "a.json: Outcome 1 has no valid task"],
    [["--gate", "$/empty.mjs"], "registered no policy"],
    [["--baseline", "$/a.json"], "a.json: This is no baseline"],
    [["--model", "not a url"], "expected an http or https URL"],
    [["--budget", "10"], "expected at least 256"],
    [["$/gone"], "gone: No such file"],
    [["$/a.json"], "No log gave a case"],
  ])("refuses %j", async (commandLine, message) => {
    const folder = folderWith({ "a.json": [{ role: "user", content: "Hi" }], "empty.mjs": "export {};" });
    const { exitCode, stderr } = await cli("eval", ...commandLine.map((word) => word.replace("$", folder)));
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining(message)]);
  });
});

describe("the regression gate", () => {
  it("passes on its own baseline, and fails once the scores are lower", async () => {
    const path = join(scratchFolder(), "baseline.json");
    await cli("eval", "--per-family", "1", "--write-baseline", path);
    expect((await cli("eval", "--baseline", path)).exitCode).toBe(0);

    // With less room the same code keeps less, just as worse code would.
    const baseline = JSON.parse(readFileSync(path, "utf8"));
    writeFileSync(path, JSON.stringify({ ...baseline, settings: { ...baseline.settings, budget: 256 } }));
    const { exitCode, stdout } = await cli("eval", "--baseline", path);
    expect([exitCode, stdout]).toEqual([2, expect.stringContaining("recall fell")]);
  });

  it("isn't satisfied by an equal mean, or by a family that has gone", () => {
    const score = { recall: 0.5, mustPreserveLost: 0, failedRuns: 0 };
    const before = { scores: { rules: score, tasks: score } };
    expect(findRegressions(before, { scores: { rules: { ...score, mustPreserveLost: 1, failedRuns: 1 } } })).toEqual([
      "rules: lost must-preserve facts rose from 0 to 1",
      "rules: failed runs rose from 0 to 1",
      "tasks: no longer measured",
    ]);
  });
});
