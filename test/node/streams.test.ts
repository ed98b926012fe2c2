import { PassThrough, Writable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { describe, expect, it, vi } from "vitest";
import { fromRawHeaders, toOutgoingHeaders } from "../../src/node/raw-headers.ts";
import { pour, ReadableChunks } from "../../src/node/streams.ts";

function chunksFrom(source: PassThrough, abandon = () => {}) {
  const chunks = new ReadableChunks(source, abandon);
  return { chunks, text: async () => String(await chunks.read()) };
}

describe("the chunks of a Node stream", () => {
  it("aren't read far ahead of a slow reader", async () => {
    const source = new PassThrough({ objectMode: true });
    const { text } = chunksFrom(source);
    for (const letter of "abcdefgh") source.write(Buffer.from(letter));
    expect(await text()).toBe("a");
    await setImmediate();
    expect(source.readableLength).toBeGreaterThanOrEqual(5);
    for (const letter of "bcdefgh") expect(await text()).toBe(letter);
  });

  it("give what came before a break, and then the break", async () => {
    const source = new PassThrough();
    const { text } = chunksFrom(source);
    source.write("a");
    await text();
    source.write("b");
    await setImmediate();
    source.destroy();
    await setImmediate();
    expect(await text()).toBe("b");
    await expect(text()).rejects.toThrow("Premature close");
  });

  it("tell of a break that came before the first read", async () => {
    const source = new PassThrough();
    const { text } = chunksFrom(source);
    source.destroy(new Error("reset"));
    await setImmediate();
    await expect(text()).rejects.toThrow("reset");
  });

  it.each([
    [8, "abcdefgh"],
    [9, "abcdefgh"],
    [5, "abc"],
  ])("fill %i bytes, and keep the rest in order", async (length, filled) => {
    const source = new PassThrough({ objectMode: true });
    const { chunks } = chunksFrom(source);
    for (const piece of ["abc", "defg", "h"]) source.write(Buffer.from(piece));
    source.end();
    const read = [await chunks.fill(new Uint8Array(length))];
    expect(String(Buffer.from(read[0]))).toBe(filled);
    for (let chunk = await chunks.read(); chunk; chunk = await chunks.read()) read.push(chunk);
    expect(String(Buffer.concat(read))).toBe("abcdefgh");
  });

  it("tell of a break in the middle of filling", async () => {
    const source = new PassThrough();
    const { chunks, text } = chunksFrom(source);
    const filling = chunks.fill(new Uint8Array(8));
    source.write("abc");
    await setImmediate();
    source.destroy(new Error("reset"));
    expect(await filling).toHaveLength(3);
    await expect(text()).rejects.toThrow("reset");
  });

  it("end a waiting read when they are cancelled", async () => {
    const abandon = vi.fn();
    const { chunks } = chunksFrom(new PassThrough(), abandon);
    const waiting = chunks.read();
    await chunks.cancel();
    expect([await waiting, abandon.mock.calls.length]).toEqual([undefined, 1]);
  });
});

it("pours no faster than the target takes, and cancels the source when the target closes", async () => {
  const cancel = vi.fn(async () => {});
  const read = vi.fn(async () =>
    cancel.mock.calls.length > 0 || read.mock.calls.length > 99 ? undefined : Buffer.from("a"),
  );
  const stuck = new Writable({ highWaterMark: 1, write() {} });
  const poured = pour({ read, cancel }, stuck);
  await setImmediate();
  expect(read).toHaveBeenCalledTimes(1);
  stuck.destroy();
  await poured;
  expect(cancel).toHaveBeenCalled();
});

it("joins a repeated header as HTTP does, and keeps cookies that are set apart", () => {
  const repeated = ["Accept", "Cookie", "Set-Cookie"].flatMap((name) => [name, "a=1", name.toLowerCase(), "b=2, c"]);
  expect({ ...toOutgoingHeaders(fromRawHeaders([":path", "/", ...repeated])) }).toEqual({
    accept: "a=1, b=2, c",
    cookie: "a=1; b=2, c",
    "set-cookie": ["a=1", "b=2, c"],
  });
});
