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
