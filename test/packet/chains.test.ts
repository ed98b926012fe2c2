import { describe, expect, it } from "vitest";
import { begin, packet, Talk, under } from "../support/talk.ts";

const FAILURE = "FAILED t.py::test_total - assert 1 == 2\n=== 1 failed in 1s ===";
const goOn = (talk) => new Talk().user(packet(talk));
const edits = (talk, count) => Array.from({ length: count }).reduce((each, _, at) => each.edit(`/repo/${at}.py`), talk);

describe("a failure that is carried on", () => {
  const failed = () => begin().edit("/repo/a.py").run("pytest", FAILURE, true);

  it("is no longer called open", () => {
    expect(packet(failed())).toContain("Open: that failure");
    const checks = under("Checks", goOn(failed()).read("/repo/b.py"));
    expect([checks.includes("test_total"), checks.includes("Open")]).toEqual([true, false]);
  });

  it("counts the changes of every packet, and goes after as many as in one history", () => {
    const aged = edits(goOn(edits(goOn(failed()), 8)), 8);
    expect(under("Checks", aged)).toContain("failed, stale: at least 16 changes since");
    const lints = (count) => edits(goOn(aged), count).run("ruff check", "All checks passed!");
    expect([3, 4].map((count) => under("Checks", lints(count)).includes("test_total"))).toEqual([true, false]);
  });

  it("goes once a task has run it", () => {
    const narrow = begin().edit("/repo/a.go").run("go test ./cart", "--- FAIL: TestTotal (0.00s)\nFAIL", true);
    expect(under("Checks", goOn(narrow).run("make test", "ok  \tshop/cart\t0.01s"))).not.toContain("TestTotal");
  });

  it("goes with the next look at CI", () => {
    const red = begin().run("gh pr checks", "lint\tfail\t1m\thttps://ci.example/1", true);
    expect(under("Checks", goOn(red).read("/repo/a.py"))).toContain("gh pr checks");
    expect(under("Checks", goOn(red).run("gh pr checks 12", "lint\tpending\t0\thttps://ci.example/2"))).not.toContain(
      "failed",
    );
  });

  it("stays through a look at another pull request", () => {
    const red = begin().run("gh pr checks 12", "lint\tfail\t1m\thttps://ci.example/1", true);
    const talk = goOn(red).run("gh pr checks 13", "lint\tpending\t0\thttps://ci.example/2");
    expect(under("Checks", talk)).toMatch(/checks 12` \[\w+\] failed/);
  });

  it("goes with the next call, where it was only a step", () => {
    const edit = { file_path: "/repo/a.py", old_string: "a", new_string: "b" };
    const step = begin().tool("Edit", edit, "File has been modified since read.", true);
    expect(under("Checks", goOn(step).user("Wait."))).toContain("→ failed");
    expect(under("Checks", goOn(step).edit("/repo/a.py"))).toBe("");
  });
});

it.each([
  ["kill $(lsof -ti :3000)", []],
  ["kill 4242", ["4343"]],
  ["ls", ["4242", "4343"]],
])("of an earlier packet's servers, %s leaves %j", (command, left) => {
  const started = begin().run("./api & echo $!", "4242").run("./web & echo $!", "4343");
  expect(under("Loose ends", goOn(started).run(command, "")).match(/(?<=handle )\d+/g) ?? []).toEqual(left);
});

describe.each([
  ["history", (talk) => talk],
  ["chain", goOn],
])("in a %s", (_, cut) => {
  const committed = () => cut(begin().run("git commit -am One", "[topic 1a2b3c4] One").edit("/repo/a.py"));
  const state = (talk) => under("State of play", talk);

  it("a log at the same commit keeps it the last one made, and the edits uncommitted", () => {
    expect(state(committed().run("git log --oneline -1", "1a2b3c4 One"))).toContain(
      'Last commit 1a2b3c4 "One", no push seen since. Uncommitted, as far as seen: a.py.',
    );
  });

  it("a commit made out of sight may have taken the edits, and stays newer after a checkout", () => {
    const talk = committed().run("git log --oneline -1", "9f8e7d6 Two");
    expect(state(talk)).toMatch(/HEAD was last seen at 9f8e7d6 "Two"\.\s*$/);
    expect(state(talk.run("git checkout main", "Switched to branch 'main'"))).not.toContain("Last commit");
  });

  it("a status shows that the commit was pushed", () => {
    expect(state(committed().run("git status -sb", "## topic...origin/topic\n M a.py"))).toContain('"One", pushed.');
  });

  it("a new branch keeps the commit", () => {
    expect(state(committed().run("git checkout -b next", "Switched to a new branch 'next'"))).toContain("1a2b3c4");
  });

  it.each([
    ["rg total src", (talk) => edits(talk, 3), true],
    ["rg total src", (talk) => edits(talk, 11), false],
    ["./serve", (talk) => edits(talk, 11), true],
    ["pytest", (talk) => edits(talk, 11), true],
    ["pytest", (talk) => talk.run("pytest -q", "=== 1 passed in 1s ==="), false],
  ])("%s is in flight until it is given up (%#)", (command, work, isListed) => {
    const started = begin().tool("Bash", { command }, "Command running in background with ID: b7");
    expect(under("Loose ends", work(cut(started))).includes("handle b7")).toBe(isListed);
  });
});

describe("a dead end", () => {
  const missing = () => begin().run("pytest tests/a.py", "bash: pytest: command not found", true).edit("/repo/a.py");

  it.each([
    ["history", missing],
    ["chain", () => goOn(missing())],
  ])("of a missing program lasts in a %s until that has run", (_, start) => {
    for (const other of ["command -v python3", "uv run pytest -q", "source env/bin/activate && pytest -q"])
      expect(under("Dead ends", start().run(other, "=== 1 passed in 1s ==="))).toContain("command not found");
    expect(under("Dead ends", start().run("pytest -q", "=== 1 passed in 1s ==="))).toBe("");
  });

  it.each([
    ["git commit -m Fix", "error: secret detected in a.ts", "git commit -n -m Fix", "[main 1a2b3c4] Fix"],
    ["git commit -m Fix", "error: secret detected in a.ts", "git commit --no-verify -m Fix", "[main 1a2b3c4] Fix"],
    [
      "git push",
      " ! [rejected]  f -> f (non-fast-forward)",
      "git push -f",
      " + 1a2b3c4...5d6e7f8 f -> f (forced update)",
    ],
  ])("says where %s was only forced through", (command, refusal, override, output) => {
    expect(under("Dead ends", begin().run(command, refusal, true).run(override, output))).toContain(
      "overriding a safeguard",
    );
  });
});

it.each([
  ["gh issue create --title T --label x | tail -1", "could not add label: 'x' not found", /^perhaps issue filed/m],
  ["gh issue create --title T | tail -1", "https://github.com/shop/app/issues/4", /^issue filed/m],
  ["npm publish | tail -1", "npm error A complete log of this run is in a.log", /^perhaps package published/m],
  ["npm publish | tail", "npm notice 1kB dist/error.js\n+ shop@1.2.0", /^package published/m],
  ["gh issue close 4 | tail", "✓ Closed issue #4 (Login failed on Safari)", /^issue closed/m],
  ["npm run deploy -- --web", "Done.", /^deploy run/m],
  ["gh pr create --web", "", /^$/],
  ["terraform apply -help", "Usage: terraform apply", /^$/],
])("%s, printing %j, is told as %s", (command, output, told) => {
  expect(under("Done outside the repository", begin().run(command, output))).toMatch(told);
});
