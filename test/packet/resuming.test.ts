import { describe, expect, it } from "vitest";
import { begin, packet, section, Talk } from "../support/talk.ts";

const cwd = (folder) => `<environment_context><cwd>${folder}</cwd></environment_context>`;
const keep = (talk) => talk;

/** The packet of a history whose first part was replaced by its packet. */
const resumed = (before, after) => packet(after(new Talk().user(packet(before(begin())))));

/** What a packet says must not depend on where its history was compacted before. */
function expectBothWays(heading, before, after, pattern) {
  expect(section(packet(after(before(begin()))), heading)).toMatch(pattern);
  expect(section(resumed(before, after), heading)).toMatch(pattern);
}

describe("uncommitted edits behind a packet", () => {
  const edited = (talk) => talk.run("git branch --show-current", "main").edit("/repo/a.ts").edit("/repo/b.ts");

  it.each([
    ["another edit", (talk) => talk.edit("/repo/c.ts").edit("/repo/a.ts"), /seen: a\.ts, c\.ts, b\.ts\./],
    ["a shell edit", (talk) => talk.run("sed -i s/x/y/ a.ts", ""), /seen: a\.ts, b\.ts\./],
    ["a commit of one", (talk) => talk.run("git add a.ts && git commit -m A", "[main 1a2b3c4] A"), /seen: b\.ts\./],
    ["a reset of another repository", (talk) => talk.run("git -C /other reset --hard", ""), /seen: b\.ts, a\.ts\./],
    ["a clean tree and an edit", (talk) => talk.run("git status -s", "").edit("/repo/c.ts"), /seen: c\.ts\.$/m],
    [
      "a switch by the user",
      (talk) => talk.run("git branch --show-current", "topic"),
      /^In \/repo, on branch topic\.$/m,
    ],
  ])("follow %s", (_, after, pattern) => expectBothWays("State", edited, after, pattern));

  it("keep the count of those that were not named, until all is committed", () => {
    const many = (talk) => [..."abcdefghij"].reduce((each, name) => each.edit(`/repo/${name}.ts`), talk);
    expect(resumed(many, (talk) => talk.edit("/repo/k.ts"))).toMatch(/seen: k\.ts, j\.ts, .*e\.ts and up to 4 more\./);
    const committed = (talk) => talk.run("git commit -am All", "[main 1a2b3c4] All").edit("/repo/k.ts");
    expectBothWays("State", many, committed, /seen: k\.ts\.$/m);
  });

  it("stay in git's own listing while all of it holds", () => {
    const listed = (talk) => talk.run("git status -s", " M a.ts\n M b.ts");
    expect(resumed(listed, (talk) => talk.edit("/repo/c.ts"))).toMatch(
      /seen: c\.ts\. Earlier: git status .*: a\.ts, b\.ts\./,
    );
    expect(resumed(listed, (talk) => talk.run("git restore a.ts", ""))).toMatch(/seen: b\.ts\.$/m);
  });
});

describe("the place of a packet's work", () => {
  const committed = (talk) => talk.edit("/repo/a.ts").run("git commit -am A", "[main 1a2b3c4] A");
  const movesOn = (talk) => talk.user(cwd("/other")).edit("/other/b.ts");

  it("stays when the shell goes further in", () => {
    expectBothWays("State", committed, (talk) => talk.user(cwd("/repo/web")).read("/repo/web/a.ts"), /^In \/repo, on/m);
  });

  it("stays the root of paths when the work moves, through any number of packets", () => {
    const moved = resumed(committed, movesOn);
    for (const text of [moved, packet(new Talk().user(moved).read("/other/c.ts"))]) {
      expect(text).toMatch(/^In \/other\. Paths are from \/repo\. .*Also committed in \/repo, last 1a2b3c4 "A"\.$/m);
      expect(section(text, "Files changed")).toMatch(/^\/other\/b\.ts \(edited\).*\na\.ts \(edited\)/m);
    }
  });

  it("marks a commit that git has moved on from", () => {
    expectBothWays(
      "State",
      committed,
      (talk) => talk.run("git pull", "Fast-forward"),
      /"A".*; a git pull came after it\./,
    );
  });
});

describe("a file behind a packet", () => {
  const source = "export function roundTotal(order) {}";
  const created = (talk) => talk.tool("Write", { file_path: "/repo/lib/a.ts", content: source }, "File created");

  it.each([
    ["stays new, with its names", (talk) => talk.edit("/repo/lib/a.ts"), /^lib\/a\.ts \(created\): roundTotal/m],
    ["goes with its folder", (talk) => talk.run("rm -rf lib", "").edit("/repo/b.ts"), /^lib\/a\.ts \(deleted\)/m],
    ["is new under any name", (talk) => talk.run("mv lib/a.ts lib/b.ts", ""), /^lib\/b\.ts \(created\)/m],
  ])("%s", (_, after, pattern) => expectBothWays("Files changed", created, after, pattern));

  it("stays unchecked until a check runs", () => {
    expectBothWays("Loose ends", created, (talk) => talk.edit("/repo/b.ts"), /changes to b\.ts, lib\/a\.ts$/m);
    expect(resumed(created, (talk) => talk.run("npm test", "4 passed"))).not.toContain("Loose ends");
  });
});

describe("a failure behind a packet", () => {
  const stands = (failed, after) => {
    const failing = (talk) => talk.run(failed, "FAILED t.py::test_total\n1 failed", true);
    const results = [packet(after(failing(begin()))), resumed(failing, after)].map((text) => /\] failed/.test(text));
    expect(results[0]).toBe(results[1]);
    return results[1];
  };
  const passing =
    (...commands) =>
    (talk) =>
      commands.reduce((each, command) => each.run(command, "4 passed"), talk.edit("/repo/a.py"));

  it("stands when the same words pass in another folder", () => {
    expect(stands("cd /repo/web && npm test", passing("cd /repo/api && npm test"))).toBe(true);
    expect(stands("cd /repo/web && npm test", passing("cd /repo/web && npm test"))).toBe(false);
  });

  it("ends when its parts pass one by one", () => {
    expect(stands("make lint && make test", passing("make test", "make lint"))).toBe(false);
  });

  it("ends when a command too long to show passes", () => {
    const command = `pytest ${Array.from({ length: 20 }, (_, at) => `tests/t${at}.py`).join(" ")}`;
    expect(stands(command, passing(command))).toBe(false);
  });

  it("of CI ends with a push", () => {
    const pushed = (talk) => talk.run("git push", "To g:a/b\n   1111111..9c41e07  main -> main");
    expect([stands("gh pr checks", pushed), stands("gh pr checks", passing())]).toEqual([false, true]);
  });
});

describe("tasks behind a packet", () => {
  const create = (talk, id, subject) => talk.tool("TaskCreate", { subject }, `Task #${id} created successfully`);
  const planned = (talk) => create(create(talk, 1, "Round totals"), 2, "Round taxes (#12)");

  it("are ticked off by their ids, and stay beside new ones", () => {
    const after = (talk) => create(talk.tool("TaskUpdate", { taskId: "1", status: "completed" }, "Updated"), 3, "Ship");
    const list = /^completed: Round totals\npending: Round taxes \(#12\) \(task 2\)\npending: Ship \(task 3\)$/m;
    expectBothWays("Tasks", planned, after, list);
  });

  it("give way to a whole new list", () => {
    const after = (talk) => talk.tool("TodoWrite", { todos: [{ content: "Ship", status: "pending" }] }, "Done");
    expectBothWays("Tasks", planned, after, /^Tasks\npending: Ship\n\n/);
  });
});

describe("the goal behind a packet", () => {
  const working = (talk) =>
    talk
      .edit("/repo/a.ts")
      .agent("The totals round now.")
      .user("Round the taxes on every invoice in the same way, and show them per line.");
  const edits = (talk) => talk.edit("/repo/c.ts");

  it("stays, though its calls are out of sight", () => {
    const asked = (talk) => talk.agent("Done.").user("Why is the tax off by one cent?").edit("/repo/tax.ts");
    expectBothWays("Goal", asked, (talk) => talk.read("/repo/a.ts"), /Why is the tax off/);
  });

  it("is not replaced by an answer to a question tool", () => {
    const question = "Which mode?";
    const answer = `User has answered your questions: "${question}"="Round half to even in every currency". You can now continue.`;
    const answered = (talk) => edits(working(talk).tool("AskUserQuestion", { questions: [{ question }] }, answer));
    expectBothWays("Goal", answered, edits, /show them per line\."\n\n$/);
    expect(resumed(answered, edits)).toContain("Round half to even");
  });

  it("is not called done where the user broke in", () => {
    const brokenInto = (talk) =>
      edits(working(talk).agent("The cause is that `taxOf` truncates, because it uses `Math.floor`."))
        .user("Use the helper in money.ts for that, not your own.")
        .read("/repo/money.ts");
    expectBothWays("Goal", brokenInto, edits, /show them per line\."\n\n$/);
  });

  it("keeps its plan's title, and tells how far the agent is", () => {
    const plan = "# Round in one place\n\nMove all rounding into `money.ts`.";
    const approved = (talk) => talk.tool("ExitPlanMode", { plan }, "User has approved your plan.");
    expectBothWays("Goal", approved, edits, /^The latest approved plan \[\w+\]: "Round in one place"$/m);
    expectBothWays("Where", approved, edits, /Last step: edited c\.ts/);
  });
});

it("a dead end carries on", () => {
  const stuck = (talk) => talk.run("pytest", "bash: pytest: command not found", true).run("uv run pytest", "4 passed");
  expectBothWays("Dead ends", stuck, keep, /command not found"; then `uv run pytest` worked/);
});
