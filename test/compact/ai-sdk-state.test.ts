import { describe, expect, test } from "vitest";
import { compact, recall } from "../../src/index.ts";
import { pointerTo } from "../../src/transcript/pointer.ts";
import { type Json, toRequest } from "../support/requests.ts";
import { deepFreeze, longConversation, numberedLines } from "./helpers.ts";

/** A long request with `entries` after its first user message. */
function withEarly(...entries: Json[]): Json {
  const request = toRequest("ai-sdk", longConversation());
  request.messages.splice(request.messages.findIndex(({ role }: Json) => role === "user") + 1, 0, ...entries);
  return deepFreeze(request);
}

test.each([
  [{ openai: { previousResponseId: "resp_1" } }, "unchanged"],
  [{ azure: { conversation: "conv_1" } }, "unchanged"],
  [{ google: { previousInteractionId: "v1_1" } }, "unchanged"],
  [{ anthropic: { thread: { type: "continue", previousMessageId: "msg_1" } } }, "unchanged"],
  [{ anthropic: { thread: { type: "create" } }, openai: { previousResponseId: null } }, "compacted"],
])("a prompt with %j is %s", (providerOptions, expected) => {
  const { status, receipt } = compact({ ...withEarly(), providerOptions }, { budget: 3000 });
  expect(status).toBe(expected);
  expect(receipt.warnings.some(({ code }) => code === "hidden-history")).toBe(expected === "unchanged");
});

/** The messages after a cut, and after a second cut of those. */
function cutTwice(request: Json): Json[][] {
  const once = compact(request, { budget: 4000 });
  const twice = compact(once.request, { budget: 2000 });
  expect([once.status, twice.status]).toEqual(["compacted", "compacted"]);
  return [once, twice].map((each) => (each.request as Json).messages);
}

const setting = (providerOptions: Json, content = "") => ({ role: "system", content, providerOptions });
const custom = (kind: string, providerOptions: Json) => ({
  role: "assistant",
  content: [{ type: "custom", kind, providerOptions }],
});
const systemIn = (messages: Json[]) =>
  messages.slice(messages.findIndex(({ role }) => role === "user")).filter(({ role }) => role === "system");
const GO = { role: "user", content: "Go." };
const INSTRUCTIONS = "# AGENTS.md instructions for /repo\n\n<INSTRUCTIONS>\nCount in dozens.\n</INSTRUCTIONS>";

test("Anthropic's changes of tools and newest effort share a message with the standing text", () => {
  const toolChanges = [
    { type: "tool_addition", toolName: "deploy" },
    { type: "tool_removal", toolName: "drop_table" },
  ];
  const request = withEarly(
    setting({ anthropic: { effort: "low", toolChanges: toolChanges.slice(0, 1) } }, INSTRUCTIONS),
    setting({ anthropic: { effort: "max", toolChanges: toolChanges.slice(1), clearAt: "next_user_message" } }),
    { ...GO, providerOptions: { anthropic: { effort: "high" } } },
  );
  for (const sent of cutTwice(request))
    expect(systemIn(sent)).toEqual([setting({ anthropic: { effort: "max", toolChanges } }, INSTRUCTIONS)]);
});

test("a deferred tool costs once a change adds it", () => {
  const tools = [
    { name: "deploy", description: numberedLines(40), providerOptions: { anthropic: { deferLoading: true } } },
  ];
  const tokens = (type: string) =>
    compact({ tools, messages: [GO, setting({ anthropic: { toolChanges: [{ type, toolName: "deploy" }] } })] }).receipt
      .tokensBefore;
  expect(tokens("tool_addition") - tokens("tool_removal")).toBeGreaterThan(200);
});

test.each(["openai", "azure"])("the settings for %s share a message that has no text", (provider) => {
  const rest = { textFormatUpdate: { type: "text" }, additionalTools: [{ type: "function", name: "deploy" }] };
  const request = withEarly(
    { role: "system", content: INSTRUCTIONS },
    setting({ [provider]: { reasoningEffortUpdate: "low", ...rest } }),
    GO,
    setting({ [provider]: { reasoningEffortUpdate: "high" } }),
  );
  for (const sent of cutTwice(request))
    expect(systemIn(sent)).toEqual([
      { role: "system", content: INSTRUCTIONS },
      setting({ [provider]: { reasoningEffortUpdate: "high", ...rest } }),
    ]);
});

test("OpenAI's newest summary goes ahead of the packet", () => {
  const summary = (itemId: string) => custom("openai.compaction", { openai: { itemId, encryptedContent: "AAAA" } });
  for (const sent of cutTwice(withEarly(summary("cmp_1"), GO, summary("cmp_2"), GO))) {
    const [first, second] = sent.filter(({ role }) => role !== "system");
    expect([first, second.role]).toEqual([summary("cmp_2"), "user"]);
  }
});

test("an upload and a server's list of tools outlast the cut, and other files don't", () => {
  const file = (id: string, anthropic: Json) => ({
    type: "file",
    mediaType: "text/csv",
    data: { type: "reference", reference: { anthropic: id } },
    providerOptions: { anthropic },
  });
  const listing = custom("anthropic.mcp_tool_listing", { anthropic: { mcp_server_name: "wiki", tools: [] } });
  const content = [file("file_1", { containerUpload: true, cacheControl: {} }), file("file_2", {})];
  for (const sent of cutTwice(withEarly(listing, { role: "user", content }))) {
    const [first, second] = sent.filter(({ role }) => role !== "system");
    expect([first.content.slice(0, -1), second]).toEqual([[file("file_1", { containerUpload: true })], listing]);
  }
});

const call = (toolCallId: string, more = {}) => ({
  role: "assistant",
  content: [{ type: "tool-call", toolCallId, toolName: "build", input: {}, ...more }],
});
const result = (toolCallId: string, value: string, more = {}) => ({
  role: "tool",
  content: [{ type: "tool-result", toolCallId, toolName: "build", output: { type: "text", value }, ...more }],
});

test("each of OpenAI's searches in one namespace outlasts the cut, and its result keeps its own id", () => {
  const content = ["weigh", "ship"].flatMap((name) => {
    const search = { toolCallId: `tsc_${name}`, toolName: "toolSearch" };
    const value = { tools: [{ type: "namespace", name: "crates", tools: [{ name }] }] };
    const providerOptions = { openai: { itemId: `tso_${name}` } };
    return [
      { type: "tool-call", ...search, input: {}, providerExecuted: true },
      { type: "tool-result", ...search, output: { type: "json", value }, providerOptions },
    ];
  });
  for (const sent of cutTwice(withEarly({ role: "assistant", content }, GO)))
    expect(sent).toContainEqual({ role: "assistant", content });
});

test("a call that was left running is sent again until it has ended", () => {
  const withStatus = (status: string) => result("job", "Building.", { providerOptions: { anthropic: { status } } });
  const started = [call("job"), withStatus("running")];
  for (const sent of cutTwice(withEarly(...started))) expect(sent).toEqual(expect.arrayContaining(started));
  for (const sent of cutTwice(withEarly(...started, { role: "assistant", content: "Waiting." }, withStatus("failed"))))
    expect(JSON.stringify(sent)).not.toContain('"job"');
});

test("a stray `providerOptions` leaves a Chat request in its format", () => {
  const request = toRequest("openai-chat", longConversation());
  request.messages[0].providerOptions = { anthropic: { cacheControl: { type: "ephemeral" } } };
  expect(compact(request, { budget: 3000 }).receipt.format).toBe("openai-chat");
});

test("a call stays with the OpenAI program that made it", () => {
  const providerOptions = { openai: { caller: { type: "program", callerId: "p" } } };
  const made = [..."abcdef"].flatMap((id) => [call(id, { providerOptions }), result(id, numberedLines(30))]);
  const messages = [...withEarly().messages, call("p", { providerExecuted: true }), ...made];
  expect(JSON.stringify(compact({ messages }, { budget: 2000 }).request)).toContain('"toolCallId":"p"');
});

test("a file given as text is counted and recalled as text, also by the pointer to its name", () => {
  const text = `The port must be 6543.\n${numberedLines(1000)}`;
  const file = { type: "file", mediaType: "text/plain", filename: "spec.txt", data: { type: "text", text } };
  const messages = [{ role: "user", content: [file] }, { role: "assistant", content: "Read." }, GO];
  const { status, packet } = compact({ messages }, { budget: 3000 });
  expect([status, packet]).toEqual(["compacted", expect.stringContaining(pointerTo(text))]);
  for (const pointer of [pointerTo(text), pointerTo("(spec.txt)")])
    expect(JSON.stringify(recall(messages, pointer))).toContain("6543");
});

describe.each<[string, Json]>([
  ["a PDF", { role: "user", content: [{ type: "file", mediaType: "application/pdf", data: btoa("%PDF-1.7") }] }],
  [
    "a text file",
    { role: "user", content: [{ type: "file", mediaType: "text/plain", data: { type: "text", text: "6543" } }] },
  ],
  ...[[{ type: "web_search_result" }], { type: "web_fetch_result" }].map((value): [string, Json] => [
    JSON.stringify(value),
    {
      role: "assistant",
      content: [...call("web").content, { type: "tool-result", toolCallId: "web", output: { type: "json", value } }],
    },
  ]),
])("Anthropic's citation of %s", (_name, source) => {
  const reply = (anthropic: Json) => ({
    role: "assistant",
    content: [
      { type: "text", text: "It is 6543.", providerOptions: { anthropic: { cacheControl: {}, ...anthropic } } },
    ],
  });
  const cited = reply({ citations: [{ type: "char_location", document_index: 0 }] });
  const sentReply = (...messages: Json[]) => compact([...messages, GO, cited, GO], { budget: 8000 }).request.at(-2);

  test("goes with its source", () => expect(sentReply(...withEarly(source).messages)).toEqual(reply({})));
  test("stays with it", () => expect(sentReply(...withEarly().messages, source)).toBe(cited));
});

test.each([undefined, 8000])("a huge text file in the newest result is shortened, with trigger %s", (trigger) => {
  const text = numberedLines(3000);
  const caption = { type: "text", text: "The log:" };
  const file = { type: "file", mediaType: "text/plain", filename: "build.log", data: { type: "text", text } };
  const messages = [
    ...withEarly().messages,
    call("log"),
    result("log", "", { output: { type: "content", value: [caption, file] } }),
  ];
  const { request, receipt } = compact({ messages }, { budget: 4000, trigger });
  const shortened = expect.stringMatching(new RegExp(`^line 0:.*at ${pointerTo(text)}.*line 2999:`, "s"));
  expect(request.messages.at(-1).content[0].output?.value).toEqual([
    caption,
    { ...file, data: { type: "text", text: shortened } },
  ]);
  expect(receipt.tokensAfter).toBeLessThanOrEqual(4000);
});

test("a picture that the model drew while it reasoned costs as a picture, and not as its base64", () => {
  const data = { type: "data", data: "iVBORw0KGgo".padEnd(400_000, "AbC1") };
  const costOf = (type: string) => {
    const drawn = { role: "assistant", content: [{ type, mediaType: "image/png", data }] };
    return compact(withEarly(drawn), { budget: 500_000 }).receipt.tokensBefore;
  };
  expect(costOf("reasoning-file")).toBe(costOf("file"));
});
