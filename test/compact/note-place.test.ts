import { expect, test } from "vitest";
import { NOTE_REQUEST } from "../../src/compact/note.ts";
import { compact } from "../../src/index.ts";
import type { Json } from "../support/requests.ts";
import { numberedLines } from "./helpers.ts";

const options = { budget: 3000, trigger: 7000, note: true };
const OUTPUT = numberedLines(12);
const holdsRequest = (value: Json) => JSON.stringify(value).includes(JSON.stringify(NOTE_REQUEST).slice(1, -1));

/** The results of the loop up to its first cut. */
function loop(opening: Json, stepAt: (at: number) => Json[]): Json[] {
  const messages = [{ role: "user", content: opening }];
  const sent: Json[] = [];
  while (!sent.at(-1)?.receipt.movedCut) {
    messages.push(...stepAt(sent.length));
    sent.push(compact({ messages: [...messages] }, options));
  }
  return sent;
}

const asking = (sent: Json[]) => sent.flatMap(({ receipt }, at) => (receipt.asksForNote ? [at] : []));

test.each([0, 1, 2])("results stand alone while a server tool of their reply has yet to run (phase %i)", (phase) => {
  const waits = (at: number) => at >= 0 && at % 3 !== phase;
  const sent = loop("Go.", (at) => [
    {
      role: "assistant",
      content: [
        ...(waits(at - 1) ? [{ type: "web_search_tool_result", tool_use_id: `s${at - 1}`, content: [] }] : []),
        ...(waits(at) ? [{ type: "server_tool_use", id: `s${at}`, name: "web_search", input: { query: "q" } }] : []),
        { type: "tool_use", id: `c${at}`, name: "build", input: {} },
      ],
    },
    { role: "user", content: [{ type: "tool_result", tool_use_id: `c${at}`, content: OUTPUT }] },
  ]);
  expect(asking(sent).map(waits)).toEqual([false]);
  expect(sent.at(-2).request.messages.filter(holdsRequest)).toHaveLength(1);
});

test("the receipt claims no request for a note where the newest message only approves a call", () => {
  const sent = loop("Go.", (at) => [
    {
      role: "assistant",
      content: [
        { type: "tool-call", toolCallId: `c${at}`, toolName: "build", input: { notes: OUTPUT } },
        { type: "tool-approval-request", approvalId: `a${at}`, toolCallId: `c${at}` },
      ],
    },
    { role: "tool", content: [{ type: "tool-approval-response", approvalId: `a${at}`, approved: true }] },
  ]);
  expect(asking(sent)).toEqual([]);
});

test("in Bedrock a turn of results gets no text beside them", () => {
  const cachePoint = { cachePoint: { type: "default" } };
  const result = (at: number, block: Json) => ({ toolResult: { toolUseId: `c${at}`, content: [block] } });
  const sent = loop([{ text: "Go." }], (at) => [
    { role: "assistant", content: [{ toolUse: { toolUseId: `c${at}`, name: "build", input: {} } }] },
    { role: "user", content: [result(at, { json: { log: OUTPUT } }), cachePoint] },
  ]);
  const [at = -1] = asking(sent);
  expect(sent[at].request.messages.at(-1).content).toEqual([
    result(at, { text: `${JSON.stringify({ log: OUTPUT })}\n\n${NOTE_REQUEST}` }),
    cachePoint,
  ]);
});
