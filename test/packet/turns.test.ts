import { describe, expect, it } from "vitest";
import { buildPacket } from "../../src/index.ts";
import { begin, packet, Talk, under } from "../support/talk.ts";

const done = () =>
  new Talk().user("Fix the rounding of totals in the cart.").edit("/repo/src/total.ts").agent("The rounding is fixed.");

describe("the goal", () => {
  it.each([
    ["What does Math.trunc do with negative numbers?", "It drops the fraction.", "ok"],
    ["What does Math.trunc do with negative numbers?", "It drops the fraction. Shall I continue?", "yes"],
    ["Before you go on, can you remind me what Math.trunc does?", "It drops the fraction.", "continue"],
  ])("stays through %j, %j and %j", (question, answer, assent) => {
    const talk = done().user(question).agent(answer).user(assent).edit("/repo/src/tax.ts");
    expect(under("Goal", talk)).toContain("Fix the rounding");
  });

  const committed = () => done().run("git commit -am Round", "[main 1a2b3c4] Round").agent("It is committed.");
  const question = "How hard would retries for the uploader be?";
  it.each([
    ["Twenty lines. Want me to add them?", "yes please", true],
    ["Twenty lines. Shall I?", "go ahead", true],
    ["It takes a loop of twenty lines.", "Okay, do it", true],
    ["It takes a loop of twenty lines.", "ok", false],
    ["Twenty lines. Want me to add them?", "no, leave it", false],
    ["Twenty lines. Want me to add them?", "don't bother", false],
    ["Twenty lines. Want me to add them?", "just continue", false],
    ["It needs the same fix. Want me to apply it there too?", "yes", false],
    ["Twenty lines. Shall I get back to the cart?", "yes", false],
  ])("is a question that got %j, then %j and an edit: %s", (answer, assent, isTask) => {
    const goal = under("Goal", committed().user(question).agent(answer).user(assent).edit("/repo/src/upload.ts"));
    const isDone = goal.includes("may be done");
    expect([goal.includes(question), goal.includes("Fix the rounding"), isDone]).toEqual([isTask, !isTask, !isTask]);
  });

  it.each([
    ["the task is uncommitted", done, (talk) => talk.edit("/repo/src/upload.ts")],
    ["only a scratch file changed", committed, (talk) => talk.run("echo x > /tmp/note", "")],
    ["the user says to go on", committed, (talk) => talk.edit("/repo/src/upload.ts").agent("Added.").user("continue")],
  ])("stays through an accepted offer where %s", (_, start, goOn) => {
    const talk = goOn(start().user(question).agent("Twenty lines. Want me to add them?").user("yes"));
    expect(under("Goal", talk)).toContain("Fix the rounding");
  });

  it("is not called done where the user refused its last edit, in this packet or the next", () => {
    const refusal = "The user doesn't want to proceed with this tool use.";
    const edit = { file_path: "/repo/a.ts", old_string: "a", new_string: "b" };
    const talk = new Talk().user("Keep one state file for each worktree.").tool("Edit", edit, refusal, true);
    talk.user("no, leave that for later").agent("Left for later.").user("thanks");
    for (const each of [talk, new Talk().user(packet(talk)).read("/repo/b.ts")])
      expect(under("Goal", each)).toContain("refused its last edit");
    expect(under("Goal", talk.edit("/repo/a.ts"))).toContain("may be done");
    const afterCommit = committed()
      .user("no, round down")
      .tool("Edit", edit, refusal, true)
      .user("no")
      .agent("Stopped.");
    expect(under("Goal", afterCommit.user("thanks"))).toContain("refused its last edit");
    const cleanUp = done().tool("Bash", { command: "rm -rf dist" }, refusal, true).user("no").agent("Left alone.");
    expect(under("Goal", cleanUp.user("thanks"))).toContain("may be done");
  });

  it("is a request in the form of a question, whatever leads up to it", () => {
    const talk = done().user("The export page takes ages to load. Can we cache the rates?").read("/repo/src/rates.ts");
    expect(under("Goal", talk)).toContain("cache the rates");
  });
});

it("an interrupted command comes with what the user said next", () => {
  const talk = done()
    .user("Tidy the docs folder and the changelog.")
    .tool("Bash", { command: "git commit -am docs" }, "The user doesn't want to proceed with this tool use.", true)
    .user("No, that file stays out of git.")
    .agent("Understood.");
  expect(under("Loose ends", talk)).toMatch(/`git commit -am docs`.*\[\w{7}\]: "No, that file stays out of git\."/);
});

it("a report that the user makes twice is told twice", () => {
  const talk = done();
  for (const part of ["billing", "search"])
    talk
      .user(`Open a pull request for the ${part} module.`)
      .edit(`/repo/src/${part}.ts`)
      .agent(`The ${part} change waits for review.`)
      .user("deployed")
      .run(`git branch -d ${part}`, `Deleted branch ${part}`)
      .agent(`The ${part} branch is gone.`);
  talk.user("Now write the release notes for both changes.");
  expect(packet(talk).match(/^user \[\w+\]: "deployed"/gm)).toHaveLength(2);
});

it("an order that the user gives again and again is told three times", () => {
  const talk = done();
  for (let round = 0; round < 20; round++) talk.user("try again").run(`./sync ${round}`, "Synced.").agent("It ran.");
  expect(packet(talk).match(/"try again"/g)).toHaveLength(3);
});

it("the agent's last words are a reply that news followed, and not a remark before it", () => {
  const talk = begin()
    .agent("Let me look at the history first.")
    .run("git log --oneline", "1a2b3c4 Start")
    .agent("A helper is on it, and I will report once it has finished.")
    .user("<task-notification><task-id>a1</task-id><status>completed</status></task-notification>")
    .agent("Let me verify.")
    .run("npm test", "Tests  4 passed (4)");
  expect(under("Where it stands", talk)).toMatch(/Said before the last call:\nagent \[\w+\]: "A helper is on it/);
});

it("takes the words after a provider's own tool for the reply", () => {
  const content = [
    { type: "text", text: "Let me look that up." },
    { type: "server_tool_use", id: "find", name: "web_search", input: { query: "rounding" } },
    { type: "web_search_tool_result", tool_use_id: "find", content: [] },
    { type: "text", text: "Banks round half to even." },
  ];
  const { text } = buildPacket([
    { role: "user", content: "How do banks round?" },
    { role: "assistant", content },
  ]);
  expect(text).toMatch(/The agent has replied, .*\nagent \[\w+\]: "Banks round half to even\."/);
});

it("pairs the calls of one step that share an id with their results in order", () => {
  const call = (command) => ({ id: "call_0", function: { name: "bash", arguments: JSON.stringify({ command }) } });
  const { text } = buildPacket([
    { role: "user", content: "Check it." },
    { role: "assistant", tool_calls: [call("pytest"), call("ruff check .")] },
    { role: "tool", tool_call_id: "call_0", content: "Exit code 1\nFAILED t.py::test_tax\n1 failed" },
    { role: "tool", tool_call_id: "call_0", content: "All checks passed!" },
  ]);
  expect([/`pytest` \[\w+\] failed/.test(text), /`ruff check \.` \[\w+\] failed/.test(text)]).toEqual([true, false]);
});
