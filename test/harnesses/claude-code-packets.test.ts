import { expect, it } from "vitest";
import { readTranscript } from "../../src/input/read.ts";
import { jsonLines } from "../support/logs.ts";
import { begin, packet, Talk, under } from "../support/talk.ts";

const afterFailure = () => begin().run("npm test", "1 failed", true);
const notification = (body) =>
  `<system-reminder>\n[SYSTEM NOTIFICATION - NOT USER INPUT]\n${"This is an automated event. ".repeat(20)}\n\n${body}\n</system-reminder>`;
const quotesOfUser = (talk) =>
  packet(talk)
    .match(/^user .*/gm)
    ?.map((line) => line.slice(line.indexOf('"')));

it("quotes a helper's report from inside a notification", () => {
  const report = "The root cause was a truncated cent in totals.ts.";
  const task = `<task-notification>\n<task-id>a1</task-id>\n<status>completed</status>\n<result>${report}</result>\n</task-notification>`;
  const talk = afterFailure().agent("The helper is started.").user(notification(task));
  expect(packet(talk)).toContain(`"${report}"`);
  expect(quotesOfUser(talk)).toEqual(['"Fix the rounding."']);
});

it("takes a notification without a task for no news", () => {
  expect(packet(afterFailure().agent("It fails.").user(notification("Nothing new.")))).not.toMatch(/news|automated/);
});

it.each([
  ["Workflow", { script: "await agent('Fix it')" }, "Workflow launched in background. Task ID: w1", true],
  [
    "Skill",
    { skill: "mend" },
    '<tools-used-before-summary>Edit</tools-used-before-summary>\nSkill "mend" completed (forked execution).\n\nResult:\nDone.',
    true,
  ],
  ["Skill", { skill: "mend" }, "Launching skill: mend", false],
])("knows whether a helper may have edited in %s %j: %j", (tool, input, result, mayEdit) => {
  expect(packet(afterFailure().tool(tool, input, result)).includes("unless by a helper")).toBe(mayEdit);
});

it.each(["Tool loaded.", "[Plan written by Claude and approved by user]\n# Plan\n1. Never round twice."])(
  "doesn't quote %j as the user's",
  (text) => expect(quotesOfUser(afterFailure().user(text))).toEqual(['"Fix the rounding."']),
);

it("leaves the user a message that only opens like a notice", () => {
  expect(under("Goal", afterFailure().agent("Load it.").user("Tool loaded. Now port the parser."))).toContain(
    "port the parser",
  );
});

it.each(["x".repeat(31), "x".repeat(32), "all tests pass", "make all the tests pass without touching the fixtures"])(
  "quotes the goal %j once",
  (goal) => {
    const talk = new Talk()
      .user(
        `<command-name>/goal</command-name>\n<command-message>goal</command-message>\n<command-args>${goal}</command-args>`,
      )
      .user(
        `A session-scoped Stop hook is now active with condition: "${goal}". Briefly acknowledge the goal, then start.`,
      )
      .run("npm test", "1 failed", true);
    expect(quotesOfUser(talk)).toEqual([`"${goal}"`]);
  },
);

it("passes over a log's bookkeeping without a warning", () => {
  const records = ["call-started", "file-history-delta", "relocated"].map((type) => ({ type }));
  const log = readTranscript(jsonLines([{ type: "user", message: { role: "user", content: "hi" } }, ...records]));
  expect([log.messages.length, log.warnings]).toEqual([1, []]);
});
