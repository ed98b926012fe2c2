import { expect, test } from "vitest";
import { buildPacket, compact, recall } from "../../src/index.ts";
import { generateConversation } from "../support/conversation.ts";
import { entriesOf, type Json, toRequest } from "../support/requests.ts";

/** Puts entries after the first message of a long conversation, so that a cut takes them. */
function cutWith(format: Json, entries: Json[]): { history: Json[]; sent: string } {
  const history = entriesOf(format, toRequest(format, generateConversation({ steps: 40 }))).toSpliced(1, 0, ...entries);
  const { status, request } = compact(history, { budget: 1500 });
  expect(status).toBe("compacted");
  return { history, sent: JSON.stringify(request) };
}

const speakersOf = (history: Json[], words: string) => recall(history, words).map(({ source }) => source.speaker);

test.each<[string, Json]>([
  [
    "web_search",
    { action: { type: "search", query: "quokka", sources: [{ type: "url", url: "https://a.b/wombat" }] } },
  ],
  ["file_search", { queries: ["quokka"], results: [{ filename: "a.md", score: 0.9, text: "A wombat digs." }] }],
  ["code_interpreter", { code: "print(quokka)", outputs: [{ type: "logs", logs: "wombat" }] }],
])("what Responses' own %s was asked and what it gave can be recalled after a cut", (tool, fields) => {
  const item = { type: `${tool}_call`, id: "hosted", status: "completed", ...fields };
  const { history, sent } = cutWith("openai-responses", [item]);
  expect(sent).not.toContain(item.type);
  expect([speakersOf(history, "quokka"), speakersOf(history, "wombat")]).toEqual([["tool"], ["tool"]]);
  const answered = [{ role: "user", content: "Which?" }, item, { role: "assistant", content: "The second." }];
  expect(buildPacket(answered).text).not.toContain("not yet reported back");
});
