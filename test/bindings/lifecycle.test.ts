import { readFileSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { Voice } from "../../src/bindings/engine.ts";
import { createWasmEngine } from "../../src/bindings/wasm/engine.ts";
import { Instance } from "../../src/bindings/wasm/instance.ts";
import { loadKernel } from "../../src/bindings/wasm/module.ts";
import { NO_WEIGHTS } from "./support.ts";

const kernel = loadKernel();
const passagesOf = (text) => [{ text, voice: Voice.user, age: 0 }];

/** An engine, and the instance that it used last. */
function watchedEngine() {
  const reserve = vi.spyOn(Instance.prototype, "reserve");
  return { engine: createWasmEngine(kernel), current: () => reserve.mock.contexts.at(-1) };
}

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

test("the binary exports what the bindings declare", () => {
  const names = WebAssembly.Module.exports(kernel).map(({ name }) => name);
  const source = readFileSync(new URL("../../src/bindings/wasm/exports.ts", import.meta.url), "utf8");
  const [members] = /interface KernelExports .*?\n}/s.exec(source);
  const declared = Array.from(members.matchAll(/^ {2}(?:readonly )?(\w+)[(:]/gm), ([, name]) => name);
  expect(names.sort()).toEqual(declared.sort());
});

test("memory is flat over 10,000 calls", () => {
  const { engine, current } = watchedEngine();
  const jobs = [(text) => engine.scan(passagesOf(text), NO_WEIGHTS), (text) => engine.countTokens(text)];
  for (const job of jobs) {
    job("warm up");
    const instance = current();
    const before = instance.memoryBytes;
    for (let call = 0; call < 10_000; call++) job(`never edit src/file${call}.ts or name_${call}xqzjk`);
    expect(current() === instance).toBe(true);
    expect(instance.memoryBytes).toBe(before);
  }
});

test("memory comes back after an outsized call", () => {
  const { engine, current } = watchedEngine();
  expect(engine.scan(passagesOf("a line\n".repeat(2_000_000)), NO_WEIGHTS).lines.start.length).toBe(2_000_000);
  expect(current().memoryBytes).toBeGreaterThan(32 << 20);
  engine.scan(passagesOf("a line"), NO_WEIGHTS);
  expect(current().memoryBytes).toBeLessThan(2 << 20);
});

test("a trap is a typed error, and the next call works", () => {
  const { engine, current } = watchedEngine();
  expect(engine.countTokens("two words")).toBe(2);
  // A length past the end of memory makes the kernel trap for real.
  vi.spyOn(current(), "write").mockReturnValue(1 << 30);
  expect(() => engine.countTokens("two words")).toThrow(expect.objectContaining({ code: "engine-failure" }));
  expect(engine.countTokens("two words")).toBe(2);
});

test("running out of memory is reported as a limit", () => {
  const { engine, current } = watchedEngine();
  engine.countTokens("");
  const instance = current();
  vi.spyOn(instance, "write").mockImplementation(() => instance.exports.reserveText(0xffffffff));
  expect(() => engine.countTokens("text")).toThrow(expect.objectContaining({ code: "limit-exceeded" }));
});

test("an engine with a limit on its memory refuses what would pass it, and goes on working", () => {
  const engine = createWasmEngine(kernel, 24 << 20);
  expect(engine.countTokens(" word".repeat(800_000))).toBe(800_000);
  expect(() => engine.countTokens("a".repeat(2 << 20))).toThrow(expect.objectContaining({ code: "limit-exceeded" }));
  expect(engine.countTokens("two words")).toBe(2);
});

test("without WebAssembly the JS engine stands in, under its own name", async () => {
  vi.resetModules();
  const { getEngine } = await import("../../src/bindings/engines.ts");
  vi.stubGlobal("WebAssembly", undefined);
  expect(getEngine("wasm").name).toBe("js");
  expect(getEngine().countTokens("two words")).toBe(2);
});
