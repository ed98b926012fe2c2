import { expect, it } from "vitest";
import { Memo } from "../../src/gateway/memo.ts";
import { onNode } from "../../src/gateway/node/schedule.ts";
import { writeBytes } from "../../src/gateway/payload.ts";
import { createPreparer } from "../../src/gateway/prepare.ts";
import { writeMark } from "../../src/gateway/recall/mark.ts";
import { findRoute } from "../../src/gateway/routes.ts";
import { settle } from "../../src/gateway/settings.ts";
import { LIMITS, PATHS, paddedRequest } from "./support/bodies.ts";

const chat = (length) => ({
  model: "claude-test",
  messages: Array.from({ length }, (_, at) => ({ role: at % 2 ? "assistant" : "user", content: `ok ${at}` })),
});

function recalled(times) {
  const request = paddedRequest("anthropic", 1_000_000);
  for (let at = 0; at < times; at++) {
    const calls = [{ id: `recall_${at}`, input: { query: "long" }, piecesAfter: 0, callsBefore: 0 }];
    const mark = { type: "redacted_thinking", data: writeMark({ nonce: `n${at}`, round: 1, calls }) };
    request.messages.push(
      { role: "assistant", content: [mark, { type: "text", text: "Found." }] },
      { role: "user", content: "Go on." },
    );
  }
  return request;
}

it.each([
  ["a long chat", false, chat(2001)],
  ["a crowd of tiny messages", true, chat(20_001)],
  ["a megabyte with a few recalls", false, recalled(4)],
  ["a megabyte with many recalls", true, recalled(12)],
])("%s needs the second thread: %s, and comes out the same", async (_name, isHeavy, request) => {
  const settings = settle(LIMITS);
  const route = findRoute("POST", PATHS.anthropic);
  const job = { original: { bytes: writeBytes(request) }, route, caller: "", lessons: new Map(), said: [], rounds: 0 };
  const memo = new Memo(settings.cacheBytes);
  const ownBytes = memo.conversations.maxBytes;
  const alone = await createPreparer(settings, new Memo(0))(job);
  const scheduled = await onNode(createPreparer(settings, memo), memo, LIMITS)(job);
  expect([scheduled.report.status, memo.conversations.maxBytes < ownBytes]).toEqual(["compacted", isHeavy]);
  expect(Buffer.compare(scheduled.payload.bytes, alone.payload.bytes)).toBe(0);
});
