import { expect, it } from "vitest";
import { NEEDLE } from "../hosts/support.ts";
import { PATHS } from "./support/bodies.ts";
import { SDKS } from "./support/sdks.ts";
import { stubbedGateway } from "./support/stub.ts";
import { reading, recallCall, startTeam } from "./support/team.ts";

const query = { query: "zeppelin" };

/** Upstream gives these answers in turn, and a list as a stream of events. */
function answering(...answers) {
  return stubbedGateway({ trigger: 19_000 }, (calls) => {
    const answer = answers[calls - 1] ?? {};
    if (!Array.isArray(answer)) return Response.json(answer);
    const text = answer.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
    return new Response(text, { headers: { "content-type": "text/event-stream" } });
  });
}

const geminiSays = (...parts) => ({ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] });
const geminiRecalls = geminiSays({ functionCall: { name: "ledger_recall", args: query } });

it.each([
  ["ai-sdk/google/4.0.0", { text: " ", thought: true }],
  ["GeminiCLI/0.72.0/gemini-3-pro (linux; x64)", { contextLedger: true }],
])("%s gets a mark that it sends back, and an empty text beside that makes no entry", async (agent, carrier) => {
  const { post, sent } = answering(geminiRecalls, geminiSays({ text: "" }));
  const request = SDKS.Gemini.request(reading());
  const { content } = (await (await post(request, PATHS.gemini, { "user-agent": agent })).json()).candidates[0];
  expect(content.parts).toEqual([{ ...carrier, thoughtSignature: expect.any(String) }, { text: "" }]);
  await post({ ...request, contents: [...request.contents, content, SDKS.Gemini.user("Go on.")] }, PATHS.gemini);
  expect(JSON.parse(sent[2].text).contents.slice(-3)).toMatchObject([
    { parts: [{ functionCall: { name: "ledger_recall" } }] },
    { parts: [{ functionResponse: { response: { output: expect.stringContaining(NEEDLE) } } }] },
    { parts: [{ text: "Go on." }] },
  ]);
});

it("a recall keeps its place behind a call where the client drops the empty text that followed", async () => {
  const own = { functionCall: { name: "bash", args: {} }, thoughtSignature: "c2ln" };
  const recall = { functionCall: { name: "ledger_recall", args: query } };
  const { post, sent } = answering(geminiSays(own, recall, { text: "" }));
  const request = SDKS.Gemini.request(reading());
  const { content } = (await (await post(request, PATHS.gemini)).json()).candidates[0];
  const turn = [
    { ...content, parts: content.parts.filter(({ text }) => text !== "") },
    ...SDKS.Gemini.results([{ name: "bash" }], "ok"),
  ];
  await post({ ...request, contents: [...request.contents, ...turn] }, PATHS.gemini);
  expect(JSON.parse(sent[1].text).contents.slice(-2)).toMatchObject([
    { parts: [own, recall] },
    { parts: [{ functionResponse: { name: "bash" } }, { functionResponse: { name: "ledger_recall" } }] },
  ]);
});

it.each([
  ["codex_exec", "response.completed"],
  ["another", "response.failed"],
])("a structured stream to %s with a remark before its recall ends in %s", async (originator, ending) => {
  const remark = { type: "message", role: "assistant", content: [{ type: "output_text", text: "Looking." }] };
  const recall = { type: "function_call", call_id: "r", name: "ledger_recall", arguments: JSON.stringify(query) };
  const says = (...output) => [{ type: "response.completed", response: { output } }];
  const { post } = answering(says(remark, recall), says());
  const request = { ...SDKS.Responses.request(reading()), stream: true, text: { format: { type: "json_object" } } };
  const text = await (await post(request, PATHS["openai-responses"], { originator })).text();
  const last = JSON.parse(text.trim().split("data: ").at(-1));
  expect(last).toMatchObject({ type: ending, sequence_number: expect.any(Number) });
});

it("a mark that comes back as a reference to its item gives way to the recall", async () => {
  const recall = { type: "function_call", call_id: "r", name: "ledger_recall", arguments: JSON.stringify(query) };
  const { post, sent } = answering({ output: [recall] }, { output: [] });
  const [request, path] = [SDKS.Responses.request(reading()), PATHS["openai-responses"]];
  const [{ id }] = (await (await post(request, path)).json()).output;
  await post({ ...request, input: [...request.input, { type: "item_reference", id }] }, path);
  expect(sent[2].text).toBe(sent[1].text);
});

it.each([
  [false, undefined, "box_1"],
  [true, { skills: [{ skill_id: "pdf" }] }, { id: "box_1", skills: [{ skill_id: "pdf" }] }],
])("Anthropic's container outlasts a recall (streaming: %s)", async (stream, asked, expected) => {
  const says = (content, fields) =>
    stream
      ? [
          ...content.map((content_block, index) => ({ type: "content_block_start", index, content_block })),
          { type: "message_delta", delta: fields },
        ]
      : { content, ...fields };
  const recall = { type: "tool_use", id: "r", name: "ledger_recall", input: query };
  const { post, sent } = answering(says([recall], { container: { id: "box_1" } }), says([], { container: null }));
  const answer = await post({ ...SDKS.Anthropic.request(reading()), stream, container: asked });
  expect(await answer.text()).toContain('"container":{"id":"box_1"}');
  expect(sent.map(({ text }) => JSON.parse(text).container)).toEqual([asked, expected]);
});

it("a Chat stream that overflows after its role is tried again", async () => {
  const delta = (fields) => ({ id: "c", choices: [{ index: 0, delta: fields }] });
  const error = { message: "This model's maximum context length is 16000 tokens", code: "context_length_exceeded" };
  const { post } = answering(
    [delta({ role: "assistant", content: "", tool_calls: [] }), { error }],
    [delta({ content: "Done." })],
  );
  const answer = await post({ ...SDKS.Chat.request(reading(5)), stream: true }, PATHS["openai-chat"]);
  expect((await answer.text()).match(/Done|error/g)).toEqual(["Done"]);
});

it("Converse's roles still alternate where the model said nothing after its recall", async () => {
  const { step, seen } = await startTeam(SDKS.Converse, [{ calls: [recallCall()] }, {}]);
  await step();
  await step();
  expect(seen[2].problems).toEqual([]);
  expect(seen[2].body.messages.at(-1).content).toMatchObject([{ toolResult: {} }, { text: "Go on." }]);
});
