import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { convertToOpenAITool } from "@langchain/core/utils/function_calling";
import { AIMessage, createAgent, HumanMessage, SystemMessage, ToolMessage, tool } from "langchain";
import { describe, expect, it, vi } from "vitest";
import { contextLedgerMiddleware, recallTool } from "../../src/hosts/langchain/index.ts";
import { crates, looseRecalls, NEEDLE, PLAIN_ARGUMENTS, PROMPT, pageOf, RULE } from "./support.ts";

const LIMITS = { trigger: 14_000, budget: 7000 };

class ScriptedModel extends BaseChatModel {
  received = [];
  replies;

  constructor(replies) {
    super({});
    this.replies = replies;
  }
  _llmType() {
    return "scripted";
  }
  bindTools() {
    return this;
  }
  async _generate(messages) {
    const message = this.replies[this.received.push(messages) - 1] ?? new AIMessage("Done.");
    return { generations: [{ text: message.text, message }] };
  }
}

const call = (id, name, args, content = "") => new AIMessage({ content, tool_calls: [{ id, name, args }] });
const reads = (content = (_id) => "") =>
  Array.from({ length: 12 }, (_, at) =>
    call(`c${at}`, "bash", { command: `cat crates-${at + 1}.txt` }, content(`c${at}`)),
  );
const bash = tool(({ command }) => crates(Number(/\d+/.exec(command)[0])), {
  name: "bash",
  schema: { type: "object", properties: { command: { type: "string" } } },
});

async function runAgent(options, replies, tools = [], history = [new HumanMessage(PROMPT)]) {
  const model = new ScriptedModel(replies);
  const middleware = [contextLedgerMiddleware(options)];
  const agent = createAgent({ model, tools: [bash, ...tools], systemPrompt: "Be careful.", middleware });
  const { messages } = await agent.invoke({ messages: history }, { recursionLimit: 100 });
  return { state: messages, received: model.received, last: model.received.at(-1) };
}

const SPELLINGS = [
  ["as they are", (block) => block],
  ["wrapped", (value) => ({ type: "non_standard", value })],
];

const textOf = (messages) => messages.map(({ text }) => text).join("\n");

describe("the LangChain middleware", () => {
  it("sends the system prompt, a packet and the newest messages themselves, and keeps the state whole", async () => {
    const { state, last } = await runAgent(LIMITS, reads());
    const [system, opening, ...kept] = last;
    expect([system.type, system.text]).toEqual(["system", "Be careful."]);
    expect(opening.type).toBe("human");
    expect(opening.text).toContain(RULE);
    expect(opening.text).toContain("crates-1.txt");
    expect(kept[0].type).toBe("ai");
    expect(kept).toEqual(state.slice(-1 - kept.length, -1));
    expect(textOf(last)).not.toContain(NEEDLE);
    expect(textOf(state)).toContain(NEEDLE);
  });

  it("names the recall tool, which reads the whole state", async () => {
    const { last } = await runAgent(LIMITS, [...reads(), call("r", "recall", { query: "zeppelin" })], [recallTool()]);
    expect(last[1].text).toContain("The recall tool gives the original");
    expect(last.at(-1).text).toContain(NEEDLE);
  });

  it.each(looseRecalls("zeppelin"))("answers a recall of %j", async (request, page) => {
    const { last } = await runAgent(LIMITS, [reads()[0], call("r", "recall", request)], [recallTool()]);
    expect(last.at(-1).text).toContain(pageOf(NEEDLE, page));
    const { properties, required } = convertToOpenAITool(recallTool()).function.parameters;
    expect([properties, required]).toEqual([PLAIN_ARGUMENTS, undefined]);
  });

  it("drops only the thinking that a cut has made invalid", async () => {
    const blocks = (id) => [
      { type: "thinking", thinking: "Next file.", signature: `signed-${id}` },
      { type: "text", text: "Reading on." },
      { type: "tool_use", id, name: "bash", input: {} },
    ];
    const { received, state } = await runAgent(LIMITS, reads(blocks));
    const [, , kept] = received.find(([, opening]) => opening.text.startsWith("<context-ledger"));
    const [{ id }] = kept.tool_calls;
    expect(kept.content).toEqual(blocks(id).slice(1));
    expect(state.find((message) => message.id === kept.id).content).toEqual(blocks(id));
  });

  it.each([
    ["text", (text) => text],
    ["blocks", (text) => [{ type: "text", text }]],
    ["a file", (text) => [{ type: "text-plain", text, title: "crates.txt" }]],
  ])("shortens an outsized result given as %s, and keeps what pairs it with its call", async (_name, wrap) => {
    const content = Array.from({ length: 10 }, (_, at) => crates(at + 1)).join("\n");
    const result = new ToolMessage({ content: wrap(content), tool_call_id: "c", name: "bash", artifact: 7 });
    const { last } = await runAgent(
      LIMITS,
      [],
      [],
      [new HumanMessage(PROMPT), call("c", "bash", { command: "cat *" }), result],
    );
    expect(last.at(-1)).toMatchObject({ type: "tool", tool_call_id: "c", name: "bash", artifact: 7 });
    expect(last.at(-1).content).toEqual(wrap(expect.stringContaining("crate 0 holds")));
    expect(JSON.stringify(last.at(-1).content).length).toBeLessThan(content.length / 3);
  });

  it("asks for a note, and carries instructions, a cache mark and a loaded tool over the cut", async () => {
    const file = "# AGENTS.md instructions for /repo\n\n<INSTRUCTIONS>\nCrates are counted in dozens.\n</INSTRUCTIONS>";
    const first = new HumanMessage({ content: [{ type: "text", text: file, cache_control: { type: "ephemeral" } }] });
    const found = new ToolMessage({ tool_call_id: "s", content: [{ type: "tool_reference", tool_name: "ship" }] });
    const history = [first, call("s", "ToolSearch", { query: "ship" }), found, new HumanMessage(PROMPT)];
    const { received, last, state } = await runAgent(LIMITS, reads(), [], history);
    expect(last.slice(1, 4)).toMatchObject([
      { type: "human", content: [{ text: file }, { cache_control: { type: "ephemeral" } }] },
      { type: "ai", tool_calls: history[1].tool_calls },
      { type: "tool", tool_call_id: "s", content: found.content },
    ]);
    expect(received.some((messages) => messages.at(-1).text.includes("<ledger-note>"))).toBe(true);
    expect(textOf(state)).not.toContain("<ledger-note>");
  });

  it.each(SPELLINGS)("carries changes of tools, the newest effort and an upload, given %s", async (_name, wrap) => {
    const removal = { type: "tool_removal", tool: { type: "tool_reference", name: "ship" } };
    const addition = { type: "additional_tools", role: "developer", tools: [{ type: "function", name: "weigh" }] };
    const update = (effort) => ({ type: "configuration_update", reasoning: { effort } });
    const upload = { type: "container_upload", file_id: "file_1" };
    const mark = { cache_control: { type: "ephemeral" } };
    const history = [
      new HumanMessage({ content: [wrap(update("low")), { ...upload, ...mark }] }),
      new SystemMessage({ content: [wrap({ ...removal, ...mark }), wrap(addition)] }),
      new HumanMessage({ content: [wrap(update("high")), { type: "text", text: PROMPT }] }),
    ];
    const { last } = await runAgent(LIMITS, reads(), [], history);
    expect(last.slice(1, 3).map(({ type, content }) => [type, content])).toEqual([
      ["human", [upload, { type: "text", text: expect.stringContaining(RULE), ...mark }]],
      ["system", [removal, addition, update("high")]],
    ]);
  });

  const page = { type: "search_result", source: "https://example.com", title: "Ports", content: [] };
  describe.each([
    [
      "a document",
      () => [new HumanMessage({ content: [{ type: "document", source: { type: "text", data: "6543" } }] })],
    ],
    ["a search result", () => [call("s", "wiki", {}), new ToolMessage({ tool_call_id: "s", content: [page] })]],
    ["a web search", () => [new AIMessage({ content: [{ type: "web_search_tool_result", tool_use_id: "s" }] })]],
  ])("a citation of %s", (_name, source) => {
    const text = { type: "text", text: "It is 6543." };
    const steps = () =>
      reads().flatMap((read, at) => [read, new ToolMessage({ tool_call_id: `c${at}`, content: crates(at + 1) })]);

    it.each([
      [{ citations: [{ type: "char_location" }] }, {}, true],
      [{ annotations: [{ type: "citation", source: "char" }] }, { output_version: "v1" }, true],
      [{ annotations: [{ type: "citation", source: "url_citation" }] }, {}, false],
    ])("as %j goes only with its source, and only if it is Anthropic's", async (fields, response_metadata, goes) => {
      const cited = { ...text, ...fields };
      async function sentAfter(...history) {
        const ending = [
          new HumanMessage("Which port?"),
          new AIMessage({ content: [cited], response_metadata }),
          new HumanMessage("Sure?"),
        ];
        const { last } = await runAgent(
          { trigger: 8000, budget: 7000 },
          [],
          [],
          [new HumanMessage(PROMPT), ...history, ...ending],
        );
        expect(last[1].text).toContain("<context-ledger");
        return last.at(-2).content;
      }
      expect(await sentAfter(...source(), ...steps())).toEqual([goes ? text : cited]);
      expect(await sentAfter(...steps(), ...source())).toEqual([cited]);
    });
  });

  it.each(SPELLINGS)("carries what Anthropic's search loaded as the server's call, given %s", async (_name, wrap) => {
    const found = {
      type: "tool_search_tool_search_result",
      tool_references: [{ type: "tool_reference", tool_name: "ship" }],
    };
    const search = [
      { type: "server_tool_use", id: "s", name: "tool_search_tool_bm25", input: { query: "ship" } },
      { type: "tool_search_tool_result", tool_use_id: "s", content: found },
    ];
    const { last, received } = await runAgent(
      LIMITS,
      reads((id) => (id === "c0" ? [...search.map(wrap), { type: "text", text: "Found." }] : "")),
    );
    expect(received[1][2].content.slice(0, 2)).toEqual(search.map(wrap));
    expect([last[2].content, last[2].tool_calls, last[3].type]).toEqual([search, [], "human"]);
  });

  it("carries what each of OpenAI's searches loaded, without the ids that tie them to their reasoning", async () => {
    const items = ["weigh", "ship"].flatMap((name) => [
      { type: "tool_search_call", call_id: null, arguments: { paths: [name] } },
      { type: "tool_search_output", call_id: null, tools: [{ type: "namespace", name: "crates", tools: [{ name }] }] },
    ]);
    const output = [{ type: "reasoning", summary: [] }, ...items].map((item, at) => ({ ...item, id: `item_${at}` }));
    const history = [new HumanMessage(PROMPT), new AIMessage({ content: "Found.", response_metadata: { output } })];
    const { last } = await runAgent(LIMITS, reads(), [], [...history, new HumanMessage("Go.")]);
    expect([last[2].response_metadata.output, last[2].tool_calls]).toEqual([items, []]);
  });

  it("reads Anthropic's summary into the packet", async () => {
    const summary = new AIMessage({ content: [{ type: "compaction", content: "The crate port must stay 6543." }] });
    const { last } = await runAgent(LIMITS, reads(), [], [summary, new HumanMessage(PROMPT)]);
    expect(last[1].text).toMatch(/summary.*6543/);
  });

  const summary = { type: "compaction", id: "cmp_1", encrypted_content: "AAAA" };
  it.each([
    { content: [], response_metadata: { output: [summary] } },
    { content: [{ type: "non_standard", value: summary }], response_metadata: { output_version: "v1" } },
  ])("sends OpenAI's summary ahead of the packet, from %j", async (fields) => {
    const { last } = await runAgent(LIMITS, reads(), [], [new AIMessage(fields), new HumanMessage(PROMPT)]);
    expect(last[1].response_metadata.output).toEqual([summary]);
    expect(last[2].text).toContain(RULE);
  });

  it("keeps to the window that a local model was given", async () => {
    const model = Object.assign(new ScriptedModel(reads()), { numCtx: 16_000 });
    const onCompaction = vi.fn();
    const agent = createAgent({ model, tools: [bash], middleware: [contextLedgerMiddleware({ onCompaction })] });
    await agent.invoke({ messages: [new HumanMessage(PROMPT)] }, { recursionLimit: 100 });
    expect(onCompaction.mock.calls[0][0].receipt.model.window).toBe(16_000);
  });

  it.each([
    { defaultOptions: { previous_response_id: "resp_1" } },
    { modelKwargs: { conversation: "conv_1" } },
    { invocationKwargs: { thread: { type: "continue", previous_message_id: "msg_1" } } },
  ])("leaves the history whole where the model has %j", async (fields) => {
    const model = Object.assign(new ScriptedModel(reads()), fields);
    const onWarning = vi.fn();
    const agent = createAgent({
      model,
      tools: [bash],
      middleware: [contextLedgerMiddleware({ ...LIMITS, onWarning })],
    });
    await agent.invoke({ messages: [new HumanMessage(PROMPT)] }, { recursionLimit: 100 });
    expect(textOf(model.received.at(-1))).toContain(NEEDLE);
    expect(onWarning.mock.calls).toEqual([[expect.stringContaining("The provider holds")]]);
  });

  it("recalls a plain text attachment", async () => {
    const file = new HumanMessage({ content: [{ type: "text-plain", text: "The quagga weighs 6543." }] });
    const { last } = await runAgent(LIMITS, [call("r", "recall", { query: "quagga" })], [recallTool()], [file]);
    expect(last.at(-1).text).toContain("6543");
  });

  const reasoning = { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "E".repeat(100_000) };
  it.each([
    ["extra fields", { additional_kwargs: { reasoning } }],
    ["output", { additional_kwargs: { reasoning }, response_metadata: { output: [reasoning] } }],
    [
      "content",
      {
        content: [reasoning, { type: "text", text: "Hm." }],
        additional_kwargs: { reasoning },
        response_metadata: { output_version: "v1" },
      },
    ],
  ])("counts encrypted reasoning once, in a message's %s", async (_name, fields) => {
    const onCompaction = vi.fn();
    const thought = new AIMessage({ content: "Hm.", ...fields });
    const history = [new HumanMessage(PROMPT), thought, new HumanMessage("Go on.")];
    await runAgent({ ...LIMITS, onCompaction }, [], [], history);
    expect(onCompaction.mock.calls[0][0].receipt.tokensBefore / 1000).toBeCloseTo(19, 0);
  });

  it("counts a picture as a picture, not as its bytes", async () => {
    const url = `data:image/png;base64,${"iVBORw0KGgo1".repeat(30_000)}`;
    const message = new HumanMessage({
      content: [
        { type: "text", text: PROMPT },
        { type: "image_url", image_url: { url } },
      ],
    });
    const onWarning = vi.fn();
    const { last } = await runAgent({ ...LIMITS, onWarning }, [], [], [message]);
    expect(last[1].content).toEqual(message.content);
    expect(onWarning).not.toHaveBeenCalled();
  });

  it("sends the history whole, with one warning, when compaction fails", async () => {
    const tokenizer = () => {
      throw new RangeError();
    };
    const onWarning = vi.fn();
    const { last } = await runAgent({ ...LIMITS, tokenizer, onWarning }, reads());
    expect(textOf(last)).toContain(NEEDLE);
    expect(onWarning.mock.calls).toEqual([[expect.stringContaining("sent as it is")]]);
  });
});
