import { describe, expect, it } from "vitest";
import { packet, section, Talk, under } from "../support/talk.ts";

const OBJECTIVE = "Port the importer to Go.";
const SUMMARY = `## Objective\n- ${OBJECTIVE}\n\n## Work State\n### Completed\n- The lexer reads quoted fields.`;
const TASK = "Now add a flag that prints the version of the exporter.";
const QUOTED = /^earlier summary \[\w+\]: "[^"]*Port the importer to Go\./m;

const COMPACTED = {
  "OpenCode 1": (summary) => new Talk().user("What did we do so far?").agent(summary),
  "OpenCode 2": (summary) =>
    new Talk().user(`<conversation-checkpoint>\n<summary>\n${summary}\n</summary>\n</conversation-checkpoint>`),
};

describe.each(Object.entries(COMPACTED))("the goal after a compaction of %s's own", (_, compacted) => {
  const working = (summary = SUMMARY) => compacted(summary).read("/r/a.ts");

  it("is the summary's objective, once and under the summary's label", () => {
    const text = packet(working());
    expect(section(text, "Goal")).toMatch(QUOTED);
    expect(section(text, "Goal")).not.toContain("lexer");
    expect(text.match(/Port the importer|The lexer reads/g)).toEqual(["Port the importer", "The lexer reads"]);
  });

  it.each([
    "Continue.",
    "Yes, go ahead with that.",
    "Option 2",
    "Option B.",
    "No.",
    "Thank you very much",
    "Please try again.",
    "Thanks, that works.",
  ])("outlasts %j", (words) => {
    const text = packet(working().agent("Shall I start on the parser?").user(words).read("/r/b.ts"));
    expect(section(text, "Goal")).toMatch(QUOTED);
    expect(section(text, "The user's newest message")).toContain(words);
  });

  it("gives way to a curt order, and not to a go-ahead before that", () => {
    const talk = working().agent("Shall I?").user("Continue.").read("/r/b.ts").agent("It is ported.");
    expect(under("Goal", talk.user("Update the README.").read("/r/c.ts"))).toContain("Update the README.");
  });

  it("outlasts any number of them", () => {
    const talk = working();
    for (let round = 0; round < 40; round++) talk.agent("That is done.").user("Go on.").read(`/r/${round}.ts`);
    expect(under("Goal", talk)).toMatch(QUOTED);
  });

  it.each([
    TASK,
    "Update the README.",
    "Forget the importer and write the notes instead.",
    "No, drop the port. Rewrite the exporter in Zig.",
    "The login page crashes, fix it.",
    "Fix lint",
    "修复登录",
  ])("gives way to %j", (task) => {
    for (const talk of [working(), working().agent("It is ported.")]) {
      const goal = under("Goal", talk.user(task).read("/r/b.ts").agent("Drafted.").user("Go on.").read("/r/c.ts"));
      expect(goal).toContain(task);
      expect(goal).not.toContain(OBJECTIVE);
    }
  });

  it("takes in the objective's subheadings", () => {
    expect(under("Goal", working(SUMMARY.replace("\n", "\n### Primary\n")))).toMatch(QUOTED);
  });

  it("is not that of a file which the summary quotes", () => {
    const text = packet(working(`## Work State\nThe old plan reads:\n## Goal\n- ${OBJECTIVE}`));
    expect(text).toContain(OBJECTIVE);
    expect(text).not.toMatch(/^## Goal\nearlier summary/m);
  });

  it("is handed from packet to packet", () => {
    let text = packet(working().agent("The lexer is ported.").user("Continue.").read("/r/b.ts"));
    const goal = section(text, "Goal");
    for (let round = 0; round < 3; round++) text = packet(new Talk().user(text).read(`/r/${round}.ts`));
    expect(goal).toMatch(QUOTED);
    expect(section(text, "Goal")).toBe(goal);
    expect(text.match(/Port the importer/g)).toHaveLength(1);
  });

  it("stays in a small packet beside a long summary", () => {
    const rules = Array.from({ length: 80 }, (_, at) => `- Never rename column ${at} of the ledger.`).join("\n");
    expect(section(packet(working(`${SUMMARY}\n${rules}`), { budget: 250 }), "Goal")).toMatch(QUOTED);
  });
});

it.each(["# Summary", "Here is the summary."])("finds a summary's objective after %j", (opening) => {
  const talk = COMPACTED["OpenCode 2"](`${opening}\n\n${SUMMARY}`).user("Continue.").read("/r/a.ts");
  expect(under("Goal", talk)).toMatch(QUOTED);
});
