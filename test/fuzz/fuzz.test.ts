import { expect, test } from "vitest";
import { readTranscript } from "../../src/input/read.ts";
import { randomSource } from "../support/conversation.ts";
import { anyFile } from "./documents.ts";
import { fuzz, targetOf } from "./targets.ts";

test.each([
  ["kernel", 1000],
  ["rules", 1000],
  ["readers", 1000],
  ["pipeline", 150],
])("fuzzing the %s gives no finding in %i inputs", async (target, count) => {
  for (let seed = 0, done = 0; done < count; seed++) {
    if (targetOf(seed) !== target) continue;
    await expect(fuzz(seed), `npm run fuzz -- 1 ${seed}`).resolves.toBeUndefined();
    done++;
  }
});

test("the fuzzer's files reach every reader, and some are refused", () => {
  const random = randomSource(1);
  const outcomes = Array.from({ length: 600 }, () => {
    try {
      return readTranscript(anyFile(random)).format;
    } catch (error) {
      return error.code;
    }
  });
  const requests = ["anthropic", "openai-chat", "openai-responses", "ai-sdk", "gemini"];
  const logs = ["claude-code", "codex", "opencode", "pi", "gemini-cli", "trajectory", "text"];
  expect(outcomes).toEqual(expect.arrayContaining([...requests, ...logs, "malformed-input", "unrecognised-input"]));
});
