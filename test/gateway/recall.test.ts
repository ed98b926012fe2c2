import { describe, expect, it, vi } from "vitest";
import { writeMark } from "../../src/gateway/recall/mark.ts";
import { recallFrom } from "../../src/hosts/recall-tool.ts";
import { pointerTo } from "../../src/transcript/pointer.ts";
import { crates, looseRecalls, NEEDLE, pageOf } from "../hosts/support.ts";
import { promptOf, type Received } from "../support/providers/server.ts";
import type { Json } from "../support/requests.ts";
import { longRequest, PATHS, WIRE_FORMATS } from "./support/bodies.ts";
import { SDKS } from "./support/sdks.ts";
import { stubbedGateway } from "./support/stub.ts";
import { call, reading, recallCall, startTeam } from "./support/team.ts";

const thinking = "Let me see.";
const visible = (text: string) => text.replace(/\s*<!--.*?-->\s*/g, "");
const offers = ({ body }: Received) =>
  JSON.stringify(body.tools ?? body.toolConfig ?? []).split('"ledger_recall"').length - 1;

/** Every request was accepted, and each is the one before it with more at its end. */
function expectOneHistory(seen: Received[]) {
  expect(seen.flatMap(({ problems }) => problems)).toEqual([]);
  const prompts = seen.map(({ body }) => promptOf(body));
  for (const [at, earlier] of prompts.slice(0, -1).entries())
    expect(prompts[at + 1]?.slice(0, earlier.length)).toEqual(earlier);
}

it.each(looseRecalls("zeppelin"))("answers a recall of %j", async (request, page) => {
  const { step, seen } = await startTeam(SDKS.Chat, [{ calls: [recallCall(request)] }]);
  await step();
  expect(seen[1].body.messages.at(-1).content).toContain(pageOf(NEEDLE, page));
});

describe.each(Object.entries(SDKS))("through the client of %s", (_name, sdk) => {
  describe.each([false, true])("streaming: %s", (streams) => {
    it("answers recalls, alone and beside the client's calls, and any instance carries on", async () => {
      const { step, seen, log } = await startTeam(
        sdk,
        [
          { thinking, text: "I will look. ", calls: [recallCall()] },
          { thinking, calls: [recallCall({ query: "crate 412" }), recallCall({ query: "crate 731" })] },
          { thinking, text: "Found it.", calls: [call("bash", { command: "ls" })] },
          {
            thinking,
            calls: [
              recallCall({ query: "crate 999" }),
              call("bash", { command: "pwd" }),
              recallCall({ pointer: "zzzz000" }),
            ],
          },
          { thinking, calls: [recallCall({ query: "crate 1201" })] },
          { thinking, text: "All done." },
        ],
        { streams },
      );
      const answers = [await step(), await step(), await step(), await step()];

      expect(answers.map(({ text, calls }) => [visible(text), ...calls.map(({ name }) => name)])).toEqual([
        ["I will look. Found it.".replace(". ", sdk === SDKS.Chat || sdk === SDKS.Ollama ? "." : ". "), "bash"],
        ["", "bash"],
        ["All done."],
        ["Done."],
      ]);
      expect(JSON.stringify(answers)).not.toMatch(/ledger_recall|zeppelin/);
      expectOneHistory(seen);
      expect(seen.map(offers)).toEqual(Array(7).fill(1));
      const firstSight = (words: string) => seen.findIndex(({ text }) => text.includes(words));
      expect([NEEDLE, "crate 731 holds", "crate 999 holds", "has the pointer zzzz000"].map(firstSight)).toEqual([
        1, 2, 4, 4,
      ]);
      expect(answers[0]?.inputTokens).toBe(seen[2]?.bill?.inputTokens);

      await vi.waitFor(() => expect(log.map(({ recalls }) => recalls)).toEqual([3, 2, 1, undefined]));
      const billed = log.flatMap(({ calls, usage }) => calls ?? usage);
      expect(billed.map((usage) => Object.values(usage as object).slice(0, 4))).toEqual(
        seen.map(({ bill }) => Object.values(bill as object)),
      );
    });

    it("ends the answer of a model that never stops recalling", async () => {
      const { step, seen } = await startTeam(sdk, () => ({ calls: [recallCall()] }), { streams });
      expect(await step()).toMatchObject({ calls: [], text: expect.stringContaining("was stopped") });
      expect(seen).toHaveLength(6);
      await step();
      expect(seen.flatMap(({ problems }) => problems)).toEqual([]);
    });

    it("fails where the second call does", async () => {
      const error = { status: 429, message: "Slow down" };
      const { step } = await startTeam(sdk, [{ text: "One moment.", calls: [recallCall()] }, { error }], { streams });
      await expect(step()).rejects.toThrow(/Slow down|terminated/);
    });
  });

  it.each([
    ["first", [{ text: "Half", calls: [recallCall()], breaksAt: -1 }]],
    ["second", [{ calls: [recallCall()] }, { text: "Half", calls: [call("bash", {})], breaksAt: 1 }]],
  ])("fails, with one line in the log, where the %s stream breaks", async (_which, script) => {
    const printed = vi.spyOn(console, "error");
    const { step, log } = await startTeam(sdk, [...script], { streams: true });
    await expect(step()).rejects.toThrow();
    await vi.waitFor(() => expect(log).toMatchObject([{ broken: "broke-off" }]));
    expect(printed).not.toHaveBeenCalled();
  });
});

describe("the offer", () => {
  it("comes with the first cut, and the packet names the tool", async () => {
    const [short, long] = await Promise.all(
      [2, 9].map((files) => startTeam(SDKS.Anthropic, [], { turns: reading(files) })),
    );
    await Promise.all([short.step(), long.step()]);
    expect(short.seen[0].text).not.toContain("ledger_recall");
    expect(JSON.stringify(long.seen[0].body.messages[0])).toContain("ledger_recall");
  });

  it("resolves every pointer in the packet", async () => {
    const pointersIn = ({ body }: Received) => [
      ...new Set(JSON.stringify(body.messages[0]).match(/(?<=\[)[g-z][a-z]{3}\d{3}[.\d]*(?=\])/g)),
    ];
    const { step, seen } = await startTeam(
      SDKS.Anthropic,
      (request) =>
        seen.length === 1
          ? {
              calls: pointersIn(request)
                .slice(0, 8)
                .map((pointer) => recallCall({ pointer })),
            }
          : { text: "Done." },
      { trigger: 19_000, budget: 6000 },
    );
    await step();
    const results = seen[1].body.messages.at(-1).content.map(({ content }: Json) => content.slice(1, 8));
    expect(results).toEqual(
      pointersIn(seen[0])
        .slice(0, 8)
        .map((pointer) => pointer.slice(0, 7)),
    );
    expect(results.length).toBeGreaterThan(0);
  });

  it.each([
    ["recall is off", { recall: false }, {}],
    ["several answers are asked for", {}, { n: 2 }],
    ["the client has recall", {}, { tools: [{ type: "function", function: { name: "mcp__context-ledger__recall" } }] }],
  ])("isn't made where %s", async (_where, options, fields) => {
    const { step, seen, request } = await startTeam(SDKS.Chat, [], options);
    Object.assign(request, fields);
    await step();
    expect(seen[0].text).toContain("<context-ledger");
    expect(seen[0].text).not.toContain("ledger_recall");
  });

  it("leaves a client's own ledger_recall to the client", async () => {
    const { step, seen, request } = await startTeam(SDKS.Anthropic, [{ calls: [recallCall()] }]);
    request.tools.push({ name: "ledger_recall", input_schema: {} });
    expect((await step()).calls).toMatchObject([{ name: "ledger_recall" }]);
    expect(seen.map(offers)).toEqual([1]);
  });

  it.each([
    ["in its log", () => [{ role: "user", content: "Spelled another way." }]],
    ["with no log", () => Promise.reject(new Error("gone"))],
  ])("finds what the client's own recall couldn't, %s", async (_where, history) => {
    const pointer = `${pointerTo("Find out why the shipment report is wrong.")}.9`;
    const name = "mcp__context-ledger__recall";
    const { step, seen, request } = await startTeam(SDKS.Anthropic, [
      { thinking, calls: [call(name, { pointer })] },
      { thinking, text: "Yes." },
    ]);
    request.tools.push({ name, input_schema: {} });
    await step((await recallFrom(history, { pointer }, {})).text);
    await step();
    await step();
    expect(seen[1].body.messages.at(-1).content[0].content).toMatch(/^why the shipment report is wrong/m);
    expectOneHistory(seen);
  });

  it("serves a request with no tools, and is withdrawn from a server that takes none", async () => {
    const talk = reading().flatMap((turn) =>
      turn.role === "user"
        ? [turn]
        : [
            { role: "agent" as const, text: turn.calls[0].result, calls: [] },
            { role: "user" as const, text: "More." },
          ],
    );
    const able = await startTeam(SDKS.Chat, [{ calls: [recallCall()] }], { turns: talk });
    const error = { status: 400, message: "registry.ollama.ai/library/gemma:2b does not support tools" };
    const unable = await startTeam(SDKS.Chat, ({ body }) => (body.tools ? { error } : { text: "Done." }), {
      turns: talk,
    });
    for (const { request } of [able, unable]) request.tools = undefined;
    await able.step();
    for (let steps = 0; steps < 4; steps++) await unable.step();
    expect(able.seen[1].body.messages.at(-1).content).toContain(NEEDLE);
    expect(unable.seen.map(offers)).toEqual([1, 0, 1, 0, 0, 0]);
  });

  it("stays with an agent whose side request was refused for it", async () => {
    const error = { message: "Function calling with a response mime type: 'application/json' is unsupported" };
    const { post, sent } = stubbedGateway({}, (count) =>
      count === 1 ? Response.json({ error }, { status: 400 }) : Response.json({}),
    );
    const agent = { ...longRequest("gemini"), tools: [{ functionDeclarations: [{ name: "bash" }] }] };
    const side = { contents: agent.contents, generationConfig: { responseMimeType: "application/json" } };
    for (const request of [side, side, agent]) await (await post(request, PATHS.gemini)).text();
    expect(sent.map(({ text }) => text.includes('"ledger_recall"'))).toEqual([true, false, false, true]);
  });

  it("keeps a forced choice, and in the end leaves the model only the client's tools", async () => {
    const { step, seen, request } = await startTeam(SDKS.Anthropic, (received) => ({
      calls: [offers(received) ? recallCall() : call("bash", {})],
    }));
    request.tool_choice = { type: "any" };
    expect((await step()).calls).toMatchObject([{ name: "bash" }]);
    expect(seen.map(({ body }) => body.tool_choice.type)).toEqual(Array(6).fill("any"));
  });
});

it("leaves a structured answer as the model wrote it", async () => {
  const { step, request, seen } = await startTeam(SDKS.Chat, [{ calls: [recallCall()] }, { text: '{"crate":137}' }]);
  request.response_format = { type: "json_object" };
  expect((await step()).text).toBe('{"crate":137}');
  expect(seen[1].text).toContain(NEEDLE);
});

it("counts what was recalled, and moves the cut in the middle of an answer if it must", async () => {
  const script = Array.from({ length: 40 }, (_, at) => ({
    thinking,
    calls: [at % 3 < 2 ? recallCall({ query: `crate ${at * 41}` }) : call("bash", {})],
  }));
  const { step, seen, log } = await startTeam(SDKS.Anthropic, script, { streams: true });
  for (let steps = 0; steps < 14; steps++) await step();
  expect(seen.flatMap(({ problems }) => problems)).toEqual([]);
  expect(log.filter(({ movedCut }) => movedCut).length).toBeGreaterThan(1);
  expect(Math.max(...log.map(({ tokensAfter = 0 }) => tokensAfter))).toBeLessThanOrEqual(19_000);
});

it("gives each round its own signed reasoning back, behind a router", async () => {
  const detail = (fields: object) => ({ reasoning_details: [{ type: "reasoning.text", index: 0, ...fields }] });
  const thought = (text: string) => [{ reasoning: text, ...detail({ text }) }, detail({ signature: `signed ${text}` })];
  const asks = {
    index: 0,
    id: "c1",
    type: "function",
    function: { name: "ledger_recall", arguments: '{"query":"zeppelin"}' },
  };
  const rounds = [
    [...thought("One"), { tool_calls: [asks] }],
    [...thought("Two"), { content: "Yes." }],
  ];
  const { post, sent } = stubbedGateway({ trigger: 19_000 }, (calls) => {
    const choices = [...(rounds[calls - 1] ?? []).map((delta) => ({ delta })), { delta: {}, finish_reason: "stop" }];
    const events = choices.map((choice) => `data: ${JSON.stringify({ choices: [choice] })}\r\n\r\n`);
    return new Response(events.join(""), { headers: { "content-type": "text/event-stream" } });
  });
  const request = SDKS.Chat.request(reading());
  const answer = await (await post(request, PATHS["openai-chat"])).text();
  const deltas = answer.match(/\{.*/g)?.map((json) => JSON.parse(json).choices[0].delta) ?? [];
  const joined = (key: string) => deltas.flatMap((delta) => delta[key] ?? []);
  const said = {
    content: joined("content").join("").trim(),
    reasoning: joined("reasoning").join(""),
    reasoning_details: joined("reasoning_details"),
  };
  request.messages.push({ role: "assistant", ...said }, SDKS.Chat.user("Go on."));
  await post(request, PATHS["openai-chat"]);

  const [inner, later] = sent.slice(1).map(({ text }) => JSON.parse(text).messages);
  expect(later.slice(0, inner.length)).toEqual(inner);
  expect(later.filter(({ reasoning }: Json) => reasoning)).toMatchObject([
    { reasoning: "One", ...detail({ text: "One", signature: "signed One" }), tool_calls: [{ id: "c1" }] },
    { reasoning: "Two", ...detail({ text: "Two", signature: "signed Two" }), content: "Yes." },
  ]);
});

it("answers a recall in a Chat stream that gives no reason for its end", async () => {
  const asks = { index: 0, id: "c1", function: { name: "ledger_recall", arguments: '{"query":"zeppelin"}' } };
  const deltas = [{ tool_calls: [asks] }, { content: "Yes." }];
  const { post, sent } = stubbedGateway({ trigger: 19_000 }, (calls) => {
    const events = `data: ${JSON.stringify({ choices: [{ delta: deltas[calls - 1] }] })}\n\ndata: [DONE]\n\n`;
    return new Response(events, { headers: { "content-type": "text/event-stream" } });
  });
  const answer = await (await post(SDKS.Chat.request(reading()), PATHS["openai-chat"])).text();
  expect(answer.match(/ContextLedger1|Yes\.|\[DONE\]|tool_calls/g)).toEqual(["ContextLedger1", "Yes.", "[DONE]"]);
  expect(sent[1].text).toContain(NEEDLE);
});

it("shortens a round of recalls that the window can't hold, and can recall the rest", async () => {
  const pointers = [1, 2, 3, 4, 5, 6].map((file) => pointerTo(crates(file)));
  const gapIn = ({ text }: Received) => /left out; ledger_recall ([\w.]+) /.exec(text)[1];
  const { step, seen } = await startTeam(
    SDKS.Chat,
    (received) =>
      [
        () => ({ calls: pointers.map((pointer) => recallCall({ pointer })) }),
        () => ({ calls: [recallCall({ pointer: gapIn(received) })] }),
        () => ({ text: "Done." }),
      ][seen.length - 1](),
    { trigger: 6000, budget: 3000, mock: { windowTokens: 8000 } },
  );
  expect(visible((await step()).text)).toBe("Done.");
  expect(seen[2].body.messages.at(-1).content).toMatch(/crate \d+ holds/);
});

it("passes a stream with no recall on byte for byte, however it is cut into chunks", async () => {
  const text =
    ': hello\r\n\r\nevent: message_start\r\ndata: { "type": "message_start", "n": 1.0 }\r\n\r\ndata: {"text":"\\u00e9 é 🚧"}\n\ndata: {"type":"content_block_start","index":3,"content_block":{}}\n\ndata: [DONE]';
  const bytes = [...Buffer.from(text)].map((byte) => Uint8Array.of(byte));
  const { post } = stubbedGateway(
    {},
    () => new Response(ReadableStream.from(bytes), { headers: { "content-type": "text/event-stream" } }),
  );
  for (const format of WIRE_FORMATS) expect(await (await post(longRequest(format), PATHS[format])).text()).toBe(text);
});

it("writes out a mark as users have them stored", async () => {
  const { post, sent } = stubbedGateway({ trigger: 19_000 });
  const request = SDKS.Anthropic.request(reading());
  const data = "ContextLedger1RcWyIxYTJiM2M0ZCIsMSxbWyJjMSIseyJxdWVyeSI6InplcHBlbGluIn0sMCwwXV1d";
  request.messages.push(
    {
      role: "assistant",
      content: [
        { type: "redacted_thinking", data },
        { type: "text", text: "Yes." },
      ],
    },
    SDKS.Anthropic.user("Go on."),
  );
  await post(request);
  expect(JSON.parse(sent[0]?.text ?? "").messages.slice(-4, -1)).toMatchObject([
    { content: [{ type: "tool_use", id: "c1", name: "ledger_recall", input: { query: "zeppelin" } }] },
    { content: [{ tool_use_id: "c1", content: expect.stringContaining(NEEDLE) }] },
    { content: [{ text: "Yes." }] },
  ]);
});

it.each([0, 20])("answers a recall anew once the client has edited what it quoted, %i steps before", async (steps) => {
  const step = (id: string, content: string) => [
    { role: "assistant", content: [{ type: "tool_use", id, name: "Bash", input: { command: "make" } }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: id, content }] },
  ];
  const hidden = { id: "toolu_r", input: { query: "tenant" }, piecesAfter: 0, callsBefore: 0 };
  const mark = { type: "redacted_thinking", data: writeMark({ nonce: "n", round: 1, calls: [hidden] }) };
  const requestWith = (result: string) => ({
    messages: [
      { role: "user", content: "Go." },
      ...step("toolu_a", result),
      ...Array.from({ length: steps }, (_, at) => step(`toolu_${at}`, "Built.")).flat(),
      { role: "assistant", content: [mark, { type: "text", text: "Done." }] },
      { role: "user", content: "Thanks." },
    ],
  });
  const { post, sent } = stubbedGateway();
  for (const result of ["tenant 8841", "tenant ****"]) await (await post(requestWith(result))).text();
  expect(sent.map(({ text }) => text.match(/tenant [\d*]+/g))).toEqual([
    ["tenant 8841", "tenant 8841"],
    ["tenant ****", "tenant ****"],
  ]);
});
