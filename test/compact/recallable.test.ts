import { expect, test } from "vitest";
import { buildPacket, compact, recall } from "../../src/index.ts";
import { pointerTo } from "../../src/transcript/pointer.ts";
import { generateConversation } from "../support/conversation.ts";
import { entriesOf, type Json, toRequest } from "../support/requests.ts";
import { numberedLines } from "./helpers.ts";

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

const found = { title: "Quokka", source: "https://a.b/wombat" };
const page = { type: "search_result", ...found, content: [{ type: "text", text: "It digs." }] };
const conversePage = { searchResult: { ...found, content: [{ text: "It digs." }] } };
const context = "Quokka, by a wombat";

test.each<[Json, string, Json[], Json[]]>([
  [
    "anthropic",
    "tool",
    [{ type: "tool_use", id: "find", name: "find", input: {} }],
    [{ type: "tool_result", tool_use_id: "find", content: [page] }],
  ],
  ["anthropic", "paste", [{ type: "text", text: "Which?" }], [page]],
  [
    "anthropic",
    "paste",
    [{ type: "text", text: "Which?" }],
    [{ type: "document", source: { type: "text", data: "It digs." }, context }],
  ],
  [
    "bedrock",
    "tool",
    [{ toolUse: { toolUseId: "find", name: "find", input: {} } }],
    [{ toolResult: { toolUseId: "find", content: [conversePage] } }],
  ],
  ["bedrock", "paste", [{ text: "Which?" }], [{ document: { name: "a", source: { text: "It digs." }, context } }]],
])("a document's title, source and context can be recalled (%s, %s, %#)", (format, speaker, said, given) => {
  const { history } = cutWith(format, [
    { role: "assistant", content: said },
    { role: "user", content: given },
  ]);
  for (const word of ["quokka", "wombat", "digs"])
    expect(recall(history, word).map(({ source }) => source.speaker)).toEqual([speaker]);
});

test("what is said about a document leaves its result's pointer as it was", () => {
  const history = [
    { role: "user", content: "Go." },
    { role: "assistant", content: [{ type: "tool_use", id: "find", name: "find", input: {} }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "find", content: [page] }] },
  ];
  expect(recall(history, pointerTo("It digs."))[0].text).toBe("It digs.");
});

test("a shortened result keeps a PDF that has a context", () => {
  const pdf = { type: "document", source: { type: "url", url: "https://a.b/c.pdf" }, context };
  const content = [{ type: "text", text: numberedLines(2000) }, pdf];
  const messages: Json[] = [
    { role: "user", content: "Go." },
    { role: "assistant", content: [{ type: "tool_use", id: "get", name: "get", input: {} }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "get", content }] },
  ];
  const { request } = compact(messages, { budget: 6000 });
  expect(request.at(-1).content[0].content).toEqual([{ type: "text", text: expect.stringContaining("left out") }, pdf]);
});
