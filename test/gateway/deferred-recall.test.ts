import { describe, expect, it } from "vitest";
import { NEEDLE } from "../hosts/support.ts";
import { PATHS } from "./support/bodies.ts";
import { SDKS } from "./support/sdks.ts";
import { stubbedGateway } from "./support/stub.ts";
import { call, reading, recallCall, startTeam } from "./support/team.ts";

const isCall = (piece) =>
  piece.type === "function_call" || piece.type === "tool_use" || piece.toolUse || piece.functionCall;

function withoutCalls({ tool_calls: _calls, ...entry }) {
  if (isCall(entry)) return [];
  for (const key of ["content", "parts"])
    if (Array.isArray(entry[key])) entry[key] = entry[key].filter((piece) => !isCall(piece));
  return entry;
}

describe.each(Object.entries(SDKS))("a recall beside a call that the client of %s drops", (_name, sdk) => {
  it.each([
    ["after", () => [call("bash", {}), recallCall()]],
    ["before", () => [recallCall(), call("bash", {})]],
  ])("is answered, and the user's words go on, where it stood %s it", async (_place, calls) => {
    const { step, request, seen } = await startTeam(sdk, [{ thinking: "Hm.", calls: calls() }]);
    const before = request[sdk.key].length;
    await step();
    const turn = request[sdk.key].splice(before).slice(0, -1);
    request[sdk.key].push(...turn.flatMap(withoutCalls), sdk.user("Stop, and leave the build alone."));
    await step();
    expect(seen.flatMap(({ problems }) => problems)).toEqual([]);
    expect(seen[1].text).toContain(NEEDLE);
    expect(seen[1].text.split(NEEDLE).at(-1)).toContain("Stop, and leave the build alone.");
  });
});

it("a recall is answered ahead of the user's words where the client drops one of its calls", async () => {
  const calls = [call("bash", {}), call("bash", {}), recallCall()];
  const { step, request, seen } = await startTeam(SDKS.Anthropic, [{ calls }]);
  await step();
  const [turn, results] = request.messages.slice(-2);
  turn.content.splice(1, 1);
  results.content.splice(1, 1, { type: "text", text: "Only the first." });
  await step();
  expect(seen[1].body.messages.at(-1).content).toMatchObject([
    { tool_use_id: calls[0].id },
    { tool_use_id: calls[2].id, content: expect.stringContaining(NEEDLE) },
    { text: "Only the first." },
  ]);
});

describe.each([
  ["Chat", false, { response_format: { type: "json_object" } }],
  ["Chat", true, { response_format: { type: "json_object" } }],
  ["Ollama", true, { format: "json" }],
] as const)("a structured answer of %s (streaming: %s)", (name, streams, format) => {
  async function start(script) {
    const team = await startTeam(SDKS[name], script, { streams, oneInstance: true });
    Object.assign(team.request, format);
    return team;
  }

  it.each([
    ["beside", () => [{ calls: [recallCall(), call("bash", { command: "ls" })] }]],
    ["a round before", () => [{ calls: [recallCall()] }, { calls: [call("bash", { command: "ls" })] }]],
  ])("keeps a recall that came %s the client's call, and shows no mark", async (_place, script) => {
    const { step, seen } = await start([...script(), { calls: [call("bash", {})] }, { text: "{}" }]);
    expect(await step()).toMatchObject({ text: "", calls: [{ name: "bash" }] });
    await step();
    expect((await step()).text).toBe("{}");
    expect(seen.flatMap(({ problems }) => problems)).toEqual([]);
    const [before, last] = seen.slice(-2).map(({ body }) => body.messages);
    expect(JSON.stringify(before)).toContain(NEEDLE);
    expect(last.slice(0, before.length)).toEqual(before);
  });

  it("gives its recall to no other answer in the same place", async () => {
    const script = [{ calls: [call("bash", { command: "ls" }), recallCall()] }, { calls: [call("bash", {})] }];
    const { step, seen, request } = await start(script);
    const { length } = request.messages;
    await step();
    request.messages.length = length;
    await step();
    await step();
    expect(seen.at(-1).text).not.toContain(NEEDLE);
  });
});

it.each([false, true])("a chain of stored responses brings the recall a result (streaming: %s)", async (stream) => {
  const item = (name: string) => ({ type: "function_call", call_id: `to_${name}`, name, arguments: "{}" });
  const response = { id: "resp_1", output: [item("bash"), item("ledger_recall")] };
  const event = `data: ${JSON.stringify({ type: "response.completed", response })}\n\n`;
  const { post, sent } = stubbedGateway({ trigger: 19_000 }, () =>
    stream ? new Response(event, { headers: { "content-type": "text/event-stream" } }) : Response.json(response),
  );
  const path = PATHS["openai-responses"];
  const answer = await (await post({ ...SDKS.Responses.request(reading()), stream }, path)).text();
  const mark = { type: "reasoning", encrypted_content: /ContextLedger1[^"]+/.exec(answer)[0] };
  const input = SDKS.Responses.results([{ id: "to_bash" }], "ok");
  await post({ previous_response_id: "resp_1", input }, path);
  await post({ previous_response_id: "resp_1", input }, path, { authorization: "Bearer another" });
  await post({ previous_response_id: "resp_0", input }, path);
  await post({ previous_response_id: "resp_1", input: [item("bash"), mark, ...input] }, path);
  expect(sent.slice(1).map(({ text }) => JSON.parse(text).input.map(({ call_id }) => call_id))).toEqual([
    ["to_ledger_recall", "to_bash"],
    ["to_bash"],
    ["to_bash"],
    ["to_bash", "to_ledger_recall", "to_bash", "to_ledger_recall"],
  ]);
});

it.each([
  [{ "x-stainless-helper-method": "stream" }, "resp_1", [{ role: "user", content: "And then?" }]],
  [{}, "resp_2", "And then?"],
])("a stream to %j ends as %s, and its first id chains to its last call", async (headers, lastId, input) => {
  const recall = { type: "function_call", call_id: "r", name: "ledger_recall", arguments: '{"query":"tenant"}' };
  const { post, sent } = stubbedGateway({ trigger: 19_000 }, (calls) => {
    const events = [
      { type: "response.created", response: { id: `resp_${calls}`, output: [] } },
      { type: "response.completed", response: { id: `resp_${calls}`, output: calls === 1 ? [recall] : [] } },
    ];
    const text = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
    return new Response(text, { headers: { "content-type": "text/event-stream" } });
  });
  const path = PATHS["openai-responses"];
  const answer = await (await post({ ...SDKS.Responses.request(reading()), stream: true }, path, headers)).text();
  expect(answer.match(/resp_\d/g)).toEqual(["resp_1", lastId]);
  await post({ previous_response_id: "resp_1", input }, path);
  await post({ previous_response_id: "resp_1", input }, path, { authorization: "Bearer another" });
  expect(sent.slice(2).map(({ text }) => JSON.parse(text))).toMatchObject([
    { previous_response_id: "resp_2", input: [{ role: "user", content: "And then?" }] },
    { previous_response_id: "resp_1", input },
  ]);
});

it.each(["shell_call", "clock_call", "program"])(
  "a recall waits for no %s that the provider answered",
  async (type) => {
    const hosted = [
      { type, call_id: "hosted" },
      { type: `${type}_output`, call_id: "hosted", output: "" },
    ];
    const recall = { type: "function_call", call_id: "r", name: "ledger_recall", arguments: '{"query":"zeppelin"}' };
    const words = { type: "message", role: "assistant", content: [{ type: "output_text", text: "Found it." }] };
    const { post, sent } = stubbedGateway({ trigger: 19_000 }, (calls) =>
      Response.json({ output: calls === 1 ? [...hosted, recall] : [words] }),
    );
    const { output } = await (await post(SDKS.Responses.request(reading()), PATHS["openai-responses"])).json();
    expect(output).toMatchObject([...hosted, { type: "reasoning" }, words]);
    const result = { call_id: "r", output: expect.stringContaining(NEEDLE) };
    expect(JSON.parse(sent[1].text).input.slice(-4)).toMatchObject([...hosted, recall, result]);
  },
);
