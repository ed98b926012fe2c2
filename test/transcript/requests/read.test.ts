import { describe, expect, test } from "vitest";
import { detectRequest, requestFormats } from "../../../src/transcript/requests/detect.ts";
import { generateConversation } from "../../support/conversation.ts";
import { ALL_FORMATS, entriesOf, toRequest } from "../../support/requests.ts";

const turns = generateConversation({ steps: 20 });
const read = (input: unknown) => detectRequest(input)?.read(input).messages ?? [];
const partsOf = (input: unknown) => read(input).flatMap(({ parts }) => parts);

describe.each(ALL_FORMATS)("%s", (name) => {
  const request = toRequest(name, turns);

  test("is detected as a body and as a bare array", () => {
    expect(detectRequest(request)?.name).toBe(name);
    expect(detectRequest(entriesOf(name, request))?.name).toBe(name);
  });

  test("says the same as the other formats", () => {
    const said = (input: unknown) =>
      partsOf(input).map((part) => [
        part.type,
        "input" in part ? [part.name, part.input] : "text" in part && part.text,
      ]);
    expect(said(request)).toEqual(said(toRequest("anthropic", turns)));
  });

  test("gives each entry one message, with its index", () => {
    const indexes = read(request).flatMap(({ position }) => position.index ?? []);
    expect(indexes).toEqual([...entriesOf(name, request).keys()]);
  });
});

test.each([
  ["nothing", null],
  ["a number list", [1, 2]],
  ["another API's body", { input: "some text" }],
  ["log records", [{ type: "user", message: { role: "user", content: "Hi" } }]],
  ["an exported log", { info: {}, messages: [{ info: { role: "user" }, parts: [] }] }],
  ["foreign roles", [{ role: "user" }, { role: "toolResult", content: [] }]],
])("%s is no request", (_, input) => {
  expect(detectRequest(input)).toBeUndefined();
});

test("a message that is no object is named by its place", () => {
  expect(() => read({ messages: [{ role: "user", content: "Hi" }, null] })).toThrow("at index 1 is not an object");
});

test("a string and a block with a cache mark read the same", () => {
  const block = { type: "text", text: "Hi", cache_control: { type: "ephemeral" } };
  expect(read([{ role: "user", content: [block] }])).toEqual(read([{ role: "user", content: "Hi" }]));
});

test("a compaction marker gives the retained tail", () => {
  const [message] = read([{ role: "user", content: "So far…", compaction: { reset: true, retain: 3 } }]);
  expect(message?.compaction).toEqual({ retainedAfter: 3 });
});

test.each(["checkpoint", undefined])("a marker with the role %s is read, and not as the user's words", (role) => {
  expect(read([{ role, content: "So far…", compaction: { reset: true } }])).toMatchObject([
    { compaction: { retainedAfter: 0 }, parts: [{ origin: "summary" }] },
  ]);
});

test("broken arguments stay as they came", () => {
  const call = { id: "a", type: "function", function: { name: "bash", arguments: '{"command": "ls' } };
  expect(partsOf([{ role: "assistant", tool_calls: [call] }])).toMatchObject([{ input: '{"command": "ls' }]);
});

test("Anthropic's server tools read as calls and results, with their encrypted pages priced", () => {
  const page = { type: "web_search_result", url: "https://example.com/a", encrypted_content: "A".repeat(1600) };
  const content = [
    { type: "server_tool_use", id: "s", name: "web_search", input: { query: "cents" } },
    { type: "web_search_tool_result", tool_use_id: "s", content: [page] },
  ];
  expect(partsOf([{ role: "assistant", content }])).toMatchObject([
    { type: "call", name: "web_search" },
    { type: "result", callId: "s", text: expect.stringContaining(page.url) },
    { type: "opaque", tokens: 300 },
  ]);
});

test("Responses' built-in tools pair by call_id, and unknown items still cost something", () => {
  const output = [{ stdout: "", stderr: "no such file", outcome: { type: "exit", exit_code: 2 } }];
  const input = [
    { type: "shell_call", call_id: "c", action: { commands: ["ls x"] } },
    { type: "shell_call_output", call_id: "c", output },
    { type: "future_item", id: "f" },
  ];
  expect(partsOf({ input })).toMatchObject([
    { type: "call", id: "c", name: "shell", input: { commands: ["ls x"] } },
    { type: "result", callId: "c", text: "no such file", failed: true },
    { type: "opaque", label: "future_item", tokens: 11 },
  ]);
});

test("the prompt that AI SDK middleware sees is read and written under its own key", () => {
  const result = { type: "tool-result", toolCallId: "a", output: { type: "error-json", value: { code: 7 } } };
  const params = { prompt: [{ role: "tool", content: [result] }], temperature: 0 };
  expect(partsOf(params)).toMatchObject([{ text: '{"code":7}', failed: true }]);
  expect(requestFormats["ai-sdk"].withEntries(params, [])).toEqual({ prompt: [], temperature: 0 });
});

test("Gemini is read in snake case too", () => {
  const contents = [{ role: "user", parts: [{ function_response: { name: "read", response: { error: "Gone" } } }] }];
  expect(partsOf({ system_instruction: { parts: [{ text: "Be brief." }] }, contents })).toMatchObject([
    { text: "Be brief." },
    { type: "result", callId: "read", text: "Gone", failed: true },
  ]);
});

test("thinking that is withheld costs by its signature", () => {
  const thinking = (text: string) => ({ type: "thinking", thinking: text, signature: "A".repeat(1600) });
  const content = [thinking(""), thinking("word ".repeat(300))];
  expect(partsOf([{ role: "assistant", content }])).toMatchObject([{ hiddenTokens: 300 }, { hiddenTokens: 0 }]);
});
