import { describe, expect, it } from "vitest";
import { buildPacket } from "../../src/index.ts";
import { begin, packet, section, Talk, under } from "../support/talk.ts";

const DOUBTED = "passed, perhaps stale: the branch has changed";
const FRESH = "passed, no edits since";

const tested = (talk = begin()) => talk.edit("/repo/a.ts").run("npm test", "Tests  4 passed (4)");
const pushed = () =>
  tested()
    .run("git commit -am One", "[topic 1a2b3c4] One")
    .run("git push", "To host:shop.git\n   aaaaaaa..1a2b3c4  topic -> topic");

/** As Claude Code's log, in which the messages from `switchedAt` on have another branch. */
function logged({ messages }, switchedAt) {
  const records = messages.map((message, at) => {
    const gitBranch = at < switchedAt ? "topic" : "other";
    return JSON.stringify({ type: message.role, message, cwd: "/repo", gitBranch });
  });
  return buildPacket(records.join("\n")).text;
}

describe("a branch that the user has switched to", () => {
  const handedBack = () => tested(new Talk().user("Fix the rounding.")).agent("It is fixed.");

  it.each([
    ["before any call", (talk) => talk],
    ["after a call", (talk) => talk.read("/repo/b.ts")],
  ])("is known %s, outdates edits and casts doubt on checks", (_, goOn) => {
    const talk = handedBack();
    const switchedAt = talk.messages.length;
    const text = logged(goOn(talk.user("Now look at the parser and fix its bug.")), switchedAt);
    expect(section(text, "State of play")).toMatch(/on branch other\.\s*$/);
    expect(text).toContain(DOUBTED);
  });

  it("leaves a later check fresh", () => {
    const talk = handedBack();
    const switchedAt = talk.messages.length;
    talk.user("Now run the tests here.").run("npm test", "Tests  5 passed (5)");
    expect(logged(talk, switchedAt)).toContain("passed, no edits since");
  });

  it("casts doubt on a check where only git shows it, in mid-turn", () => {
    const talk = pushed().run("gt checkout other", "").run("git status", "On branch other\nnothing to commit");
    expect(packet(talk)).toContain(DOUBTED);
  });

  it.each([
    ["a message", (talk) => talk.user("Now look at the parser.")],
    ["a call", (talk) => talk.read("/repo/b.ts")],
  ])("casts doubt on the check of an earlier packet by %s", (_, goOn) => {
    expect(logged(goOn(new Talk().user(logged(handedBack(), 99))), 0)).toContain(DOUBTED);
  });

  it("stays in doubt in the next packet, until an edit outdates the check", () => {
    const next = () => new Talk().user(packet(pushed().run("git status", "On branch other\nnothing to commit")));
    expect(packet(next().tool("Task", { prompt: "Tidy up." }, "Done."))).toContain(DOUBTED);
    expect(packet(next().edit("/repo/a.ts"))).toContain("passed, stale: changes since");
  });

  it.each([
    ["1a2b3c4 One", FRESH],
    ["1a2b3c4 (HEAD -> other, topic) One", FRESH],
    ["9f8e7d6 (HEAD -> other) Two", DOUBTED],
  ])("leaves a check, where the log opens with %j, as %j", (entry, told) => {
    const talk = pushed().agent("It is pushed.").user("Where are we?").run("git branch --show-current", "other");
    expect(packet(talk.run("git log --oneline -1", entry))).toContain(told);
  });

  it("is at the same commit where the log names both there", () => {
    const talk = tested().run("git branch --show-current", "topic").agent("It is fixed.").user("Where are we?");
    expect(packet(talk.run("git log --oneline -1", "1a2b3c4 (HEAD -> other, topic) One"))).toContain(FRESH);
  });

  it.each([
    ["nothing", (talk) => talk, FRESH],
    ["an unknown program", (talk) => talk.run("./hop", ""), DOUBTED],
    ["a sight of the old branch", (talk) => talk.run("git branch --show-current", "topic"), DOUBTED],
    ["the user's turn", (talk) => talk.agent("They pass.").user("Where are we?"), DOUBTED],
  ])("is dated to the last chance, with %s between the check and git's word of it", (_, between, told) => {
    const talk = pushed().agent("It is pushed.").user("Run the tests.").run("npm test", "Tests  5 passed (5)");
    expect(packet(between(talk).run("git branch --show-current", "other"))).toContain(told);
  });

  it.each([
    ["ahead of", ["other"], -2],
    ["behind", ["other", "third"], -1],
  ])("is none where the log is %s the agent's own", (_, names, switchedAt) => {
    const talk = tested(new Talk().user("Fix the rounding."));
    for (const name of names) talk.run(`git checkout -b ${name}`, `Switched to a new branch '${name}'`);
    const text = logged(talk, talk.messages.length + switchedAt);
    expect(text).toMatch(new RegExp(`no edits since.*on branch ${names.at(-1)}\\. Uncommitted`, "s"));
  });
});

it.each([
  ["git checkout -b next", false],
  ["git switch -c next HEAD", false],
  ["git checkout -B next", false],
  ["gh pr merge 12 --squash", false],
  ["gh pr view 12", false],
  ["git switch -c next @", false],
  ["gh pr checkout --help", false],
  ["gh pr merge 12 -R shop/docs -d", false],
  ["git switch --orphan pages", true],
  ["git checkout -b next origin/release", true],
  ["git switch -c next main", true],
  ["git -c core.pager=cat pull", true],
  ["gh pr checkout 12", true],
  ["glab mr checkout 12", true],
  ["gh pr merge 12 --squash --delete-branch", true],
])("%s outdates a check: %s", (command, isStale) => {
  expect(packet(tested().run(command, ""))).toMatch(isStale ? /passed, stale: a git \w+ since/ : /passed, no edits/);
});

it.each([
  ["git branch next && git checkout next", "Switched to branch 'next'", false],
  ["git checkout main", "Already on 'main'", false],
  ["git checkout -f main", "Already on 'main'", true],
  ["git branch next v1 && git checkout next", "Switched to branch 'next'", true],
  ["git branch next && git commit -am A && git switch next", "[main 1a2b3c4] A\nSwitched to branch 'next'", true],
])("%s, printing %j, outdates a check: %s", (command, output, isStale) => {
  expect(packet(tested().run(command, output))).toContain(isStale ? "passed, stale: a git" : FRESH);
});

it("a merge is told where the last commit was on another branch", () => {
  const talk = pushed().run("git checkout main", "Switched to branch 'main'");
  expect(under("State of play", talk)).toContain('"One" on topic, pushed.');
  talk.run("git merge topic", "Merge made by the 'ort' strategy.");
  expect(under("State of play", talk)).toContain('"One" on topic, pushed; a git merge came after it.');
});

it("a commit that another may have followed is not the last again after a checkout", () => {
  const talk = pushed().tool("Task", { prompt: "Tidy up, then commit." }, "Committed the rest as 77c0ffe.");
  talk.run("git checkout main", "Switched to branch 'main'");
  expect(under("State of play", talk)).not.toContain("Last commit");
});

it.each([
  ["--head topic", false],
  ["--head shop:topic", false],
  ["--head named-on-the-remote", true],
  ['--body "-Handles nulls"', true],
])("a pull request opened with %s belongs to the branch that was checked out since: %s", (flag, isCurrent) => {
  const talk = pushed().run("git checkout main", "Switched to branch 'main'");
  talk.run(`gh pr create --fill ${flag}`, "https://github.com/shop/app/pull/3");
  expect(under("State of play", talk).includes("PR #3")).toBe(isCurrent);
});

it("a helper that was told not to commit leaves the last commit standing", () => {
  const talk = pushed().tool("Task", { prompt: "Review the diff. Do not commit." }, "It came with 77c0ffe.");
  expect(under("State of play", talk)).toContain('"One", pushed.');
});
