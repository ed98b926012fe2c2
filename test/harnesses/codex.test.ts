import { expect, it } from "vitest";
import { readTranscript } from "../../src/input/read.ts";
import { codexEvent, codexItem, codexSays, jsonLines, outline } from "../support/logs.ts";

const read = (...records: unknown[]) => readTranscript(jsonLines(records));
const turn = (words: string) => [
  codexSays("user", words),
  codexEvent({ type: "user_message" }),
  codexSays("assistant", "ok"),
];

it.each([
  ["Wall time: 1 seconds\nProcess exited with code 2\nOutput:\nboom", true, 2],
  ["Exit code: 0\nOutput:\nExit code: 1", false, 0],
  ["Process running with session ID 4\nOutput:\nProcess exited with code 1", false, undefined],
  ['{"output":"boom","metadata":{"exit_code":1,"duration_seconds":0.1}}', true, 1],
  ["apply_patch verification failed: no such lines", true, undefined],
  ["3 failed tests were listed in the ticket", false, undefined],
])("finds the outcome of %j", (output, failed, exitCode) => {
  const [part] = read(codexItem({ type: "function_call_output", call_id: "c", output })).messages[0].parts;
  expect(part).toEqual({ type: "result", callId: "c", text: output, failed, exitCode });
});

it("keeps a patch as raw text", () => {
  const [part] = read(codexItem({ type: "custom_tool_call", call_id: "c", name: "apply_patch", input: "*** Begin" }))
    .messages[0].parts;
  expect(part).toEqual({ type: "call", id: "c", name: "apply_patch", input: "*** Begin" });
});

it("marks a compaction without replaying its history", () => {
  const payload = { message: "", replacement_history: [codexSays("user", "one").payload] };
  const log = read(...turn("one"), { type: "compacted", payload });
  expect(outline(log)).toEqual(["user: one", "assistant: ok", "user: "]);
  expect(log.messages[2].compaction).toEqual({});
});

it("gives the summariser's reply to the summary alone", () => {
  const thought = codexItem({ type: "reasoning", summary: [{ text: "Let me sum up." }] });
  const compacted = { type: "compacted", payload: { message: "Another model wrote this:\nWork was done." } };
  const summary = `user: (summary) ${compacted.payload.message}`;
  const ledger = [{ type: "token_usage_record" }, codexEvent({ type: "token_count" }), { type: "world_state" }];

  const log = read(...turn("one"), thought, codexSays("assistant", "Work was done."), ...ledger, compacted);
  expect([outline(log), log.warnings]).toEqual([["user: one", "assistant: ok", summary], []]);
  expect(outline(read(codexSays("assistant", "done."), compacted))).toEqual(["assistant: done.", summary]);
});

it("prunes turns that were rolled back", () => {
  const log = read(...["one", "two", "three"].flatMap(turn), codexEvent({ type: "thread_rolled_back", num_turns: 2 }));
  expect(outline(log)).toEqual(["user: one", "assistant: ok"]);
});

it("reads the earliest logs, whose items are bare", () => {
  const log = read(
    { id: "s", timestamp: "t", instructions: null },
    { record_type: "state" },
    codexSays("user", "hi").payload,
  );
  expect([log.format, log.warnings, outline(log)]).toEqual(["codex", [], ["user: hi"]]);
});
