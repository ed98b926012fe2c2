import { describe, expect, it } from "vitest";
import { readOpenCode1Messages, readOpenCode2Messages } from "../../src/hosts/opencode/read.ts";
import { readTranscript } from "../../src/input/read.ts";
import { openCode1Export, outline, text } from "../support/logs.ts";

describe("OpenCode 1", () => {
  it("fails a completed command by its exit code, and gives a running one no result", () => {
    const tool = (state: unknown) => ({ type: "tool", callID: "c", tool: "bash", state });
    const parts = [tool({ status: "completed", output: "no", metadata: { exit: 3 } }), tool({ status: "running" })];
    const [calls, results] = readOpenCode1Messages([{ info: { role: "assistant" }, parts }]).messages;
    expect(calls.parts).toHaveLength(2);
    expect(results.parts).toEqual([{ type: "result", callId: "c", text: "no", failed: true, exitCode: 3 }]);
  });

  it("reads a compaction with its retained tail, and marks synthetic text", () => {
    const log = readOpenCode1Messages([
      ...openCode1Export.messages,
      { info: { role: "user" }, parts: [{ type: "compaction", tail_start_id: "m1" }] },
      { info: { role: "assistant", summary: true }, parts: [text("so far")] },
      { info: { role: "user" }, parts: [{ ...text("Continue"), synthetic: true }] },
    ]);
    expect(outline(log).slice(4)).toEqual(["user: (summary) so far", "user: (injected) Continue"]);
    expect(log.messages[4].compaction).toEqual({ retainedBefore: 3 });
  });

  it("leaves out what the user undid", () => {
    expect(readTranscript({ ...openCode1Export, info: { revert: { messageID: "m1" } } }).messages).toHaveLength(1);
  });
});

it("reads OpenCode 2's other kinds of message", () => {
  const log = readOpenCode2Messages([
    { type: "shell", id: "s", command: "ls", exit: 0, output: { output: "a.txt" } },
    { type: "synthetic", text: "reminder" },
    { type: "compaction", status: "failed" },
    { type: "compaction", status: "completed", summary: "so far" },
    { type: "novel" },
  ]);
  expect(outline(log)).toEqual(["user: bash | a.txt", "user: (injected) reminder", "user: (summary) so far"]);
  expect(log.warnings).toEqual([{ code: "unknown-record", message: expect.stringContaining("Item 4") }]);
});

describe("a session of OpenCode 2 that has moved", () => {
  const said = { type: "user", text: "Go on." };
  const moved = (from: string, directory: string) => ({
    type: "location-switched",
    location: { directory },
    previous: { location: { directory: from } },
  });
  const location = { directory: "/r/c" };
  const messages = [said, moved("/r/a", "/r/b"), said, moved("/r/b", "/r/c")];

  it.each([
    ["an export", () => readTranscript({ info: { location }, messages })],
    ["the plugin", () => readOpenCode2Messages([{ type: "location-switched", location }, ...messages])],
  ])("has each message where it was said, in %s", (_, read) => {
    expect(read().messages.map(({ directory }) => directory)).toEqual(["/r/a", "/r/b", "/r/b", "/r/c"]);
  });
});
