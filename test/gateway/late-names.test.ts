import { describe, expect, it } from "vitest";
import { NEEDLE } from "../hosts/support.ts";
import type { Json } from "../support/requests.ts";
import { PATHS } from "./support/bodies.ts";
import { SDKS } from "./support/sdks.ts";
import { stubbedGateway } from "./support/stub.ts";
import { reading } from "./support/team.ts";

const QUERY = '{"query":"zeppelin"}';
const headers = { "content-type": "text/event-stream" };
/** Spaced as no serialiser of ours would, so that a rewritten event shows. */
const frame = (choice: Json) => `data: { "choices": [${JSON.stringify(choice)}] }\n\n`;
const calling = (call: Json) => frame({ delta: { tool_calls: [{ index: 0, ...call }] } });
const named = (name: string, more = {}) => calling({ function: { name }, ...more });
const given = (input: string, more = {}) => calling({ function: { arguments: input }, ...more });
const opened = calling({ id: "c1", type: "function" });
const END = `${frame({ delta: {}, finish_reason: "tool_calls" })}data: [DONE]\n\n`;

async function relayed(body: Json, request = SDKS.Chat.request(reading())) {
  const later = frame({ delta: { content: "Yes." }, finish_reason: "stop" });
  const { post, sent } = stubbedGateway(
    { trigger: 19_000 },
    (calls) => new Response(calls === 1 ? body : later, { headers }),
  );
  return { response: await post(request, PATHS["openai-chat"]), sent };
}

describe("a Chat stream that names its tool late", () => {
  it.each([
    ["in a later delta", [opened, named("ledger_recall"), given(QUERY)]],
    ["in pieces", [opened, named("led"), ": ping\n\n", named("ger_"), named("recall"), given(QUERY)]],
    ["after its arguments", [opened, given(QUERY), named("ledger_recall")]],
    ["in every delta", [opened, named("ledger_recall"), named("ledger_recall"), given(QUERY)]],
    ["before its id", [named("ledger_recall"), opened, given(QUERY)]],
  ])("has a recall answered that is named %s", async (_, frames) => {
    const { response, sent } = await relayed(frames.join("") + END);
    const answer = await response.text();
    expect(answer).toContain("Yes.");
    expect(answer).not.toMatch(/tool_calls|zeppelin/);
    expect(JSON.parse(sent[1].text).messages.slice(-2)).toMatchObject([
      { tool_calls: [{ id: "c1", function: { name: "ledger_recall", arguments: QUERY } }] },
      { tool_call_id: "c1", content: expect.stringContaining(NEEDLE) },
    ]);
  });

  it("gives the client its own call from among a recall's deltas", async () => {
    const second = { index: 1 };
    const frames = [opened, calling({ ...second, id: "c2" }), named("bash", second), named("ledger_recall")];
    const { response } = await relayed([...frames, given("{}", second), given(QUERY), END].join(""));
    const events = (await response.text()).match(/\{.*/g).map((json) => JSON.parse(json));
    expect(events.flatMap(({ choices }) => choices[0].delta.tool_calls ?? [])).toEqual([
      { index: 0, id: "c2" },
      { index: 0, function: { name: "bash" } },
      { index: 0, function: { arguments: "{}" } },
    ]);
  });

  it.each([
    ["a longer name", [opened, named("ledger_recall"), ": ping\n\n", named("_all"), given("{}"), END]],
    ["a shorter name", [opened, named("ledger"), given("{}"), END]],
    ["no name and no end", [opened, given("{}"), "data: [DONE]\n\n"]],
  ])("goes on byte for byte with %s", async (_, frames) => {
    const { response, sent } = await relayed(frames.join(""));
    expect([await response.text(), sent.length]).toEqual([frames.join(""), 1]);
  });

  it.each([
    ["text", [frame({ delta: { content: "Hm" } })], undefined],
    ["a call that is named at once", [named("bash", { id: "c1" })], undefined],
    ["a call whose name has ruled out a recall", [opened, named("l"), named("s")], undefined],
    ["any call, where no recall is offered", [opened], SDKS.Chat.request(reading(1))],
  ])("doesn't keep back %s", async (_, frames, request) => {
    const neverEnding = new ReadableStream({ start: (stream) => stream.enqueue(Buffer.from(frames.join(""))) });
    const reader = (await relayed(neverEnding, request)).response.body.getReader();
    expect(Buffer.from((await reader.read()).value).toString()).toBe(frames.join(""));
    await reader.cancel();
  });
});
