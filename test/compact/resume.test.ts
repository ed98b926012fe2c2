import { expect, test } from "vitest";
import { compactBytes, createCache } from "../../src/index.ts";
import { generateConversation, randomSource } from "../support/conversation.ts";
import { type Json, toRequest } from "../support/requests.ts";
import { numberedLines } from "./helpers.ts";

const OPTIONS = { budget: 2500, trigger: 5000, note: true };
const LOADING = [
  { role: "assistant", content: [{ type: "tool_use", id: "s", name: "ToolSearch", input: {} }] },
  {
    role: "user",
    content: [{ type: "tool_result", tool_use_id: "s", content: [{ type: "tool_reference", tool_name: "deploy" }] }],
  },
];
const deferred = (lines: number) => ({ name: "deploy", description: numberedLines(lines), defer_loading: true });

function conversation(seed: number): Json {
  const request = toRequest("anthropic", generateConversation({ seed, steps: 70, thinking: 0.4 }));
  request.messages.splice(1, 0, ...LOADING);
  return { ...request, tools: [...request.tools, deferred(2)] };
}

function outcome(request: Json, options: Json, cache = createCache()) {
  const { status, body, receipt } = compactBytes(Buffer.from(JSON.stringify(request)), { ...options, cache });
  return [status, receipt.tokensBefore, receipt.tokensAfter, receipt.movedCut, Buffer.from(body).toString()];
}

const withMessages = (request: Json, change: (messages: Json[]) => Json[]) => ({
  request: { ...request, messages: change(request.messages) },
});
const marked = (message: Json) =>
  Array.isArray(message.content)
    ? { ...message, content: message.content.with(-1, { ...message.content.at(-1), cache_control: {} }) }
    : message;

test.each<[string, (request: Json, at: number) => { request?: Json; options?: Json }]>([
  ["nothing", () => ({})],
  ["the trigger", () => ({ options: { trigger: 4000 } })],
  ["the budget", () => ({ options: { budget: 3500 } })],
  ["the packet's budget", () => ({ options: { packetBudget: 300 } })],
  ["whether a note is asked for", () => ({ options: { note: false } })],
  ["the tokenizer", () => ({ options: { tokenizer: (text: string) => text.length / 2 } })],
  ["the system prompt's size", (request) => ({ request: { ...request, system: numberedLines(50) } })],
  ["the way of thinking", (request) => ({ request: { ...request, thinking: { type: "enabled" } } })],
  ["a loaded tool's size", (request) => ({ request: { ...request, tools: request.tools.with(-1, deferred(60)) } })],
  ["a cache mark", (request, at) => withMessages(request, (all) => all.with(at, marked(all[at])))],
  ["an old message", (request, at) => withMessages(request, (all) => all.with(at, { ...all[at], content: "No." }))],
  ["the last message", (request) => withMessages(request, (all) => [...all, { role: "user", content: "Wait." }])],
  ["where it ends", (request, at) => withMessages(request, (all) => all.slice(0, at + 1))],
])("a loop that goes on from the cache equals one from cold, where now and then %s changes", (name, vary) => {
  const whole = conversation(name.length);
  const { next, upTo } = randomSource(name.length);
  const cache = createCache();
  const statuses = new Set();
  for (let end = 1; end <= whole.messages.length; end += upTo(6)) {
    const usual = { ...whole, messages: whole.messages.slice(0, end) };
    const { request = usual, options = {} } = next() < 0.4 ? vary(usual, upTo(end) - 1) : {};
    const warm = outcome(request, { ...OPTIONS, ...options }, cache);
    expect(warm).toEqual(outcome(request, { ...OPTIONS, ...options }));
    statuses.add(warm[0]);
  }
  expect(statuses).toContain("compacted");
});

test("two forks of one conversation each go on from their own state", () => {
  const whole = conversation(1);
  const forked = whole.messages.slice(0, 41).concat(conversation(2).messages.slice(3));
  const cache = createCache();
  for (let end = 35; end < 110; end += 2)
    for (const messages of [whole.messages, forked]) {
      const request = { ...whole, messages: messages.slice(0, end) };
      expect(outcome(request, OPTIONS, cache)).toEqual(outcome(request, OPTIONS));
    }
});

test("a tokenizer that throws in mid-replay leaves no half-made state behind", () => {
  const whole = conversation(3);
  const cache = createCache();
  let callsLeft = Number.POSITIVE_INFINITY;
  function tokenizer(text: string) {
    if (callsLeft-- === 0) throw new Error("busy");
    return text.length / 4;
  }
  const options = { ...OPTIONS, tokenizer };
  outcome({ ...whole, messages: whole.messages.slice(0, 41) }, options, cache);
  callsLeft = 30;
  expect(() => outcome(whole, options, cache)).toThrow();
  expect(outcome(whole, options, cache)).toEqual(outcome(whole, options));
});
