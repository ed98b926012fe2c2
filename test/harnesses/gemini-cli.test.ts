import { expect, it } from "vitest";
import { readTranscript } from "../../src/input/read.ts";
import { jsonLines, outline } from "../support/logs.ts";

it("reads JSON Lines in which messages grow and are rewound", () => {
  const log = readTranscript(
    jsonLines([
      { sessionId: "s", projectHash: "h" },
      { id: "1", timestamp: "t", type: "user", content: "hi" },
      { id: "2", type: "gemini", content: "draft" },
      { id: "2", type: "gemini", content: "final", thoughts: [{ subject: "Plan", description: "greet" }] },
      { $set: { lastUpdated: "t" } },
      { $patch: { updates: [{ id: "2", content: [{ text: "shortened" }] }] } },
      { id: "3", timestamp: "t", type: "user", content: "oops" },
      { $rewindTo: "3" },
    ]),
  );
  expect([outline(log), log.warnings]).toEqual([["user: hi", "assistant: Plan\ngreet | final"], []]);
});
