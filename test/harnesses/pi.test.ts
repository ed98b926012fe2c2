import { expect, it } from "vitest";
import { readTranscript } from "../../src/input/read.ts";
import { jsonLines, outline, piSays } from "../support/logs.ts";

const read = (...records: unknown[]) => readTranscript(jsonLines([{ type: "session", cwd: "/app" }, ...records]));
const entry = (id: string, parentId: string | null) => ({ ...piSays("user", id), id, parentId });

it("follows the path to the last entry", () => {
  const log = read(entry("a", null), entry("b", "a"), entry("c", "a"), entry("d", "b"));
  expect(outline(log)).toEqual(["user: a", "user: b", "user: d"]);
});

it("loses nothing more when an entry's parent is missing", () => {
  expect(outline(read(entry("a", null), entry("c", "lost")))).toEqual(["user: a", "user: c"]);
});

it.each([{ firstKeptEntryIndex: 2 }, { firstKeptEntryId: "b" }])("counts the messages retained from %j", (start) => {
  const compaction = { type: "compaction", summary: "so far", ...start };
  const log = read(entry("a", null), entry("b", "a"), { type: "model_change" }, piSays("user", "c"), compaction);
  expect(log.messages.at(-1)).toMatchObject({ compaction: { retainedBefore: 2 }, parts: [{ origin: "summary" }] });
});

it("marks a command that the user cancelled", () => {
  const [message] = read(piSays("bashExecution", undefined, { command: "make", output: "", cancelled: true })).messages;
  expect(message.parts[1]).toMatchObject({ failed: false, wasInterrupted: true });
});

it("makes a call and its result of a command that the user ran", () => {
  const [message] = read(piSays("bashExecution", undefined, { command: "ls x", output: "none", exitCode: 2 })).messages;
  expect(message).toMatchObject({
    role: "user",
    parts: [
      { type: "call", id: "command-0", name: "bash", input: { command: "ls x" } },
      { type: "result", callId: "command-0", text: "none", failed: true, exitCode: 2 },
    ],
  });
});
