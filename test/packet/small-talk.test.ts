import { describe, expect, it } from "vitest";
import { buildPacket } from "../../src/index.ts";
import { packet, section, Talk, under } from "../support/talk.ts";

const TASK = "Fix the rounding.";
const quotes = (text: string): string[] => section(text, "Goal").match(/(?<=\]: ").*(?=")/g) ?? [];

describe.each([
  "/modle",
  "hi",
  "thanks!",
  "Good morning, how are you doing today?",
  "Thanks so much, that was really helpful!",
])("%j", (words) => {
  const opened = (): Talk => new Talk().user(words).agent("What shall I do?");

  it("gives way to a curt task, in a later packet too", () => {
    for (const talk of [opened(), new Talk().user(packet(opened()))])
      expect(quotes(packet(talk.user(TASK).edit("/repo/a.ts").agent("Fixed.").user("yes")))).toEqual([TASK]);
  });

  it("leaves the task before it standing", () => {
    const talk = new Talk().user(TASK).edit("/repo/a.ts").agent("Fixed.").user(words).agent("Anything else?");
    expect(quotes(packet(talk))).toEqual([TASK]);
  });

  it("is no part of a task that follows it unanswered", () => {
    const messages = [words, TASK].map((content) => ({ role: "user", content }));
    expect(quotes(buildPacket({ model: "test", messages }).text)).toEqual([TASK]);
  });

  it("is only the newest message where no task was set", () => {
    const talk = opened().user(words);
    expect([under("Goal", talk), under("The user's newest", talk)]).toEqual(["", expect.stringContaining(words)]);
  });
});

it.each(["/tidy", "Hi, fix the rounding", "thanks, now the tests"])("%j is a goal where it set off work", (words) => {
  expect(quotes(packet(new Talk().user(words).edit("/repo/a.ts").agent("Done.")))).toEqual([words]);
});

it("what follows a mistyped command that the user stopped in pi is a task, and no objection", () => {
  const task = "Now make the exporter write its totals in cents.";
  const said = (text: string) => ({ role: "user", content: [{ type: "text", text }] });
  const messages = [
    said("Fix the rounding of the invoice totals."),
    { role: "assistant", content: [{ type: "text", text: "It is fixed." }], stopReason: "stop" },
    said("/modle"),
    { role: "assistant", content: [], stopReason: "aborted" },
    said(task),
  ];
  const records = [
    { type: "session", id: "s", cwd: "/repo" },
    ...messages.map((message) => ({ type: "message", message })),
  ];
  const { text } = buildPacket(records.map((record) => JSON.stringify(record)).join("\n"));
  expect([quotes(text), text.includes("stopping the agent")]).toEqual([[task], false]);
});
