import { describe, expect, it } from "vitest";
import { readOpenCode1Messages, readOpenCode2Messages } from "../../src/hosts/opencode/read.ts";
import { buildPacket } from "../../src/index.ts";
import { ASK, claudeUser, codexItem, codexSays, jsonLines, piSays, text } from "../support/logs.ts";

const WORDS = "All green, so next comes the changelog";
const OBJECTION = "Leave the changelog as it is.";
const piLog = (...records) => jsonLines([{ type: "session", cwd: "/app" }, piSays("user", ASK), ...records]);
const phased = (phase) => ({ ...codexSays("assistant", WORDS).payload, phase });

/** Each gives the history of a request, an answer that ended in some way, and any later messages of the user's. */
const pi = (stopReason, said = [text(WORDS)], ...later) =>
  piLog(piSays("assistant", said, { stopReason }), ...later.map((words) => piSays("user", words)));
const openCode1 = (error, said = [text(WORDS)], ...later) => {
  const typed = (words) => ({ info: { role: "user" }, parts: [text(words)] });
  return readOpenCode1Messages([typed(ASK), { info: { role: "assistant", error }, parts: said }, ...later.map(typed)]);
};
const openCode2 = (error, said = [text(WORDS)], ...later) => {
  const typed = (words) => ({ type: "user", text: words });
  return readOpenCode2Messages([typed(ASK), { type: "assistant", content: said, error }, ...later.map(typed)]);
};
const claudeCode = (stop_reason) =>
  jsonLines([claudeUser(ASK), { type: "assistant", message: { content: [text(WORDS)], stop_reason } }]);
const codex = (phase) => jsonLines([codexSays("user", ASK), codexItem(phased(phase))]);
const responses = (phase) => ({ model: "m", input: [{ role: "user", content: ASK }, phased(phase)] });

it.each([
  ["Claude Code, before a call", claudeCode, "tool_use", "end_turn"],
  ["Codex", codex, "commentary", "final_answer"],
  ["a Responses request", responses, "commentary", undefined],
  ["pi, stopped by the user", pi, "aborted", "stop"],
  ["pi, at an error", pi, "error", "stop"],
  ["pi, out of room", pi, "length", "stop"],
  ["OpenCode 1", openCode1, { name: "APIError" }, undefined],
  ["OpenCode 2", openCode2, { type: "aborted" }, undefined],
])("words that were not to be the last are no reply in %s", (_, history, brokenOff, whole) => {
  expect(buildPacket(history(whole)).text).toContain("The agent has replied");
  expect(buildPacket(history(brokenOff)).text).toMatch(/has not yet reported back\.\nagent \[\w+\]: "All green/);
});

describe.each([
  ["pi", pi, "aborted", "error"],
  ["OpenCode 1", openCode1, { name: "MessageAbortedError" }, { name: "APIError" }],
  ["OpenCode 2", openCode2, { type: "aborted" }, { type: "provider.free-limit" }],
])("the user's next message in %s", (_, history, stopped, failed) => {
  const labelAfter = (ending) =>
    /^(.*) \[\w+\]: "Leave/m.exec(buildPacket(history(ending, undefined, OBJECTION)).text)[1];

  it("is an objection if they stopped the agent", () => expect(labelAfter(stopped)).toBe("user, stopping the agent"));
  it("is none after a failure", () => expect(labelAfter(failed)).toBe("user"));
});

it("keeps the goal where the user stops the agent only to repeat a go-ahead", () => {
  const log = piLog(
    piSays("assistant", [text("Shall I start?")]),
    piSays("user", "yes"),
    piSays("assistant", [], { stopReason: "aborted" }),
    piSays("user", "yes, go on"),
  );
  expect(buildPacket(log).text).toMatch(/^## Goal\n.*"Fix the flaky clock test/m);
});

it("knows of a stop that came before any word, until the agent speaks again", () => {
  const log = piLog(
    piSays("assistant", [{ type: "toolCall", id: "c", name: "bash", arguments: { command: "make" } }]),
    piSays("toolResult", [text("Built.")], { toolCallId: "c" }),
    piSays("assistant", [], { stopReason: "aborted" }),
    { type: "model_change" },
    piSays("user", OBJECTION),
    piSays("assistant", [text("I left it.")]),
    piSays("user", "Push it."),
  );
  expect(buildPacket(log).text).toMatch(/^user, stopping the agent \[\w+\]: "Leave/m);
  expect(buildPacket(log).text).toMatch(/^user \[\w+\]: "Push it/m);
});
