import { expect, it, vi } from "vitest";
import { Memo } from "../../src/gateway/memo.ts";
import { compactBytes, createCache } from "../../src/index.ts";
import { Talk } from "../support/talk.ts";

const loop = { trigger: 200_000, budget: 100_000 };
const bytesOf = (talk) => new TextEncoder().encode(JSON.stringify(talk.request));

it("keeps as many answers as there is room for, the most recently used", () => {
  const { answers } = new Memo(2 ** 23);
  const workOut = vi.fn(() => "x".repeat(1000));
  const askAll = (count) => Array.from({ length: count }, (_, at) => answers.get(`${at}`, workOut));
  askAll(400);
  askAll(400);
  expect(workOut).toHaveBeenCalledTimes(400);
  askAll(1000);
  answers.get("999", workOut);
  answers.get("0", workOut);
  expect(workOut).toHaveBeenCalledTimes(1001);
});

it("gives up half of its room to a second thread, and takes it back", () => {
  const memo = new Memo(2 ** 22);
  const body = bytesOf(new Talk().busy(30));
  function fill() {
    for (let caller = 0; caller < 20; caller++)
      compactBytes(body, { cache: memo.conversations, caller: `${caller}`, ...loop });
    return memo.conversations.bytes > 2 ** 21;
  }
  expect(fill()).toBe(true);
  memo.share(true);
  expect([memo.conversations.bytes > 2 ** 21, fill()]).toEqual([false, false]);
  memo.share(false);
  expect(fill()).toBe(true);
});

it("a flood of one-off requests leaves a long conversation in the cache", () => {
  const cache = createCache();
  const tokenizer = vi.fn((text) => text.length >> 2);
  const long = bytesOf(new Talk().busy(30));
  compactBytes(long, { cache, tokenizer, ...loop });
  for (let at = 0; at < 1500; at++)
    compactBytes(bytesOf(new Talk().user(`Name chat ${at}.`)), { cache, caller: `${at}`, ...loop });
  const cold = tokenizer.mock.calls.length;
  compactBytes(long, { cache, tokenizer, ...loop });
  expect(tokenizer.mock.calls.length - cold).toBeLessThan(cold / 10);
});

it("a fork with other settings and its parent each keep their packet", () => {
  const cache = createCache();
  const tokenizer = vi.fn((text) => text.length >> 2);
  const body = bytesOf(new Talk().busy(60));
  function countsFor(packetBudget) {
    tokenizer.mockClear();
    const { packet } = compactBytes(body, { cache, tokenizer, trigger: 12_000, budget: 6000, packetBudget });
    return tokenizer.mock.calls.filter(([text]) => text === packet).length;
  }
  expect([2000, 2200, 2000, 2200].map((budget) => countsFor(budget) > 0)).toEqual([true, true, false, false]);
});
