import { describe, expect, test } from "vitest";
import { compact, compactBytes, createCache } from "../../src/index.ts";
import { ALL_FORMATS, entriesOf, toRequest } from "../support/requests.ts";
import { longConversation, numberedLines } from "./helpers.ts";

const ending = (lines: number, reply: string) =>
  longConversation(
    { role: "agent", text: "Done.", calls: [] },
    { role: "user", text: `Turn this into JSON:\n${numberedLines(lines)}` },
    { role: "agent", text: reply, calls: [] },
  );

describe.each(ALL_FORMATS)("a prefill in %s", (format) => {
  test("stays with the message that it answers, for which the packet shrinks", () => {
    const request = toRequest(format, ending(260, "{"));
    const { status, request: sent } = compact(request, { budget: 4000 });
    expect([status, entriesOf(format, sent).slice(-2)]).toEqual(["compacted", entriesOf(format, request).slice(-2)]);
  });

  test.each([undefined, 5000])("doesn't let a message that can't fit be cut, with trigger %s", (trigger) => {
    const { receipt } = compact(toRequest(format, ending(1000, "{")), { budget: 4000, trigger });
    expect(receipt.shortfall?.cause).toBe("newest-step");
  });
});

test("a message that has had a whole reply may be cut", () => {
  const request = toRequest("anthropic", ending(1000, numberedLines(60)));
  expect(compact(request, { budget: 4000 }).receipt.cut).toBe(request.messages.length - 1);
});

test("once the user has spoken again, the loop cuts as if it had never seen the prefill", () => {
  const options = { budget: 4000, trigger: 5000 };
  const turns = ending(260, "{");
  const next = toRequest("anthropic", [...turns, { role: "user", text: numberedLines(200) }]);
  compact(toRequest("anthropic", turns), options);
  const warm = compact(next, options).request;
  const bytes = new TextEncoder().encode(JSON.stringify(next));
  const cold = compactBytes(bytes, { ...options, cache: createCache() }).body;
  expect(warm).toEqual(JSON.parse(new TextDecoder().decode(cold)));
});
