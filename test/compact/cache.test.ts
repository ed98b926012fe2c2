import { describe, expect, it, vi } from "vitest";
import { compact, compactBytes, createCache } from "../../src/index.ts";

const loop = { trigger: 2000, budget: 1000 };
const LONG = Array.from({ length: 2000 }, (_, at) => `row ${at} ok`).join("\n");
const chat = (message, opening) => ({
  model: "gpt-4o",
  messages: [message("user", opening), message("assistant", LONG), message("user", "Go on.")],
});

describe("a cache hit changes no result", () => {
  it("where a class keeps the content behind a getter", () => {
    class Message {
      #content;
      constructor(role, content) {
        this.role = role;
        this.#content = content;
      }
      get content() {
        return this.#content;
      }
    }
    const packetOf = (rule) =>
      compact(
        chat((role, content) => new Message(role, content), rule),
        loop,
      ).packet;
    packetOf("Never touch /srv/ada.");
    expect(packetOf("Never touch /srv/grace.")).toContain("/srv/grace");
  });

  it("where a message with toJSON is edited in place", () => {
    const toJSON = () => "unused";
    const request = chat((role, content) => ({ role, content, toJSON }), "Never touch plans/.");
    compact(request, loop);
    request.messages[0].content = "Never touch vendor/.";
    expect(compact(request, loop).packet).toContain("vendor/");
  });

  it("where a picture's buffer is used again", () => {
    const bytes = Buffer.alloc(64);
    bytes.write("89504e470d0a1a0a0000000d49484452", "hex");
    const request = {
      modelId: "m",
      messages: [{ role: "user", content: [{ image: { format: "png", source: { bytes } } }] }],
    };
    function tokensAt(side, options) {
      for (const at of [16, 20]) bytes.writeUInt32BE(side, at);
      return compact(request, options).receipt.tokensBefore;
    }
    expect(tokensAt(16, loop)).toBeLessThan(tokensAt(900));
    expect(tokensAt(900, loop)).toBe(tokensAt(900));
  });
});

it("allows for the outlines of many calls in one message", () => {
  const heldFor = (calls) => {
    const cache = createCache();
    const content = Array.from({ length: calls }, (_, at) => ({
      type: "tool_use",
      id: `t${at}`,
      name: "ls",
      input: {},
    }));
    const body = Buffer.from(JSON.stringify({ messages: [{ role: "assistant", content }] }));
    compactBytes(body, { cache, trigger: "auto" });
    return cache.bytes - body.length;
  };
  expect((heldFor(4000) - heldFor(2000)) / 2000).toBeGreaterThan(80);
});

describe("a call's input that holds an instance", () => {
  class Place {
    line = 3;
  }
  function countsFor(value) {
    const call = { type: "tool_use", id: "a", name: "note", input: { value } };
    const messages = [
      { role: "user", content: "Go." },
      { role: "assistant", content: [call] },
    ];
    tokenizer.mockClear();
    compact({ messages }, { ...loop, tokenizer });
    return tokenizer.mock.calls.length;
  }
  const tokenizer = vi.fn((text) => text.length);

  it.each([
    [() => new Date(0), new Date(1)],
    [() => new Date(5), {}],
    [() => new Place(), { ...new Place(), line: 4 }],
    [() => new URL("https://a.example"), new URL("https://b.example")],
    [() => Buffer.from("ab"), new Uint8Array([97, 98])],
  ])("hits where it is as before, and misses where it is not (%#)", (make, other) => {
    countsFor(make());
    expect([countsFor(make()), countsFor(other) > 0]).toEqual([0, true]);
  });
});
