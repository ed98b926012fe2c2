import { readFileSync } from "node:fs";
import { Command } from "commander";
import { expect, it } from "vitest";
import { addOptionFlags, resolveOptions } from "../../src/cli/config.ts";
import { configJsonSchema, gatewayConfigSchema } from "../../src/cli/config-schema.ts";
import { optionsSchema } from "../../src/options.ts";

const resolve = (...flags: string[]) => resolveOptions(addOptionFlags(new Command()).parse(flags, { from: "user" }));
const names = Object.keys(optionsSchema.shape);

it.each([
  [[], {}],
  [["--packet-budget=5", "--margin=1.2"], { packetBudget: 5, margin: 1.2 }],
  [["--packetBudget=5", "--logPath=12"], { packetBudget: 5, logPath: "12" }],
  [["--pin", "a, b", "--pins", "c"], { pins: ["a, b", "c"] }],
  [["--no-mask-secrets"], { maskSecrets: false }],
  [["--no-maskSecrets"], { maskSecrets: false }],
  [['--tools={"sh":{"does":"run"}}'], { tools: { sh: { does: "run" } } }],
  [["--tokenizer=o200k_base"], {}],
])("reads %j", async (flags, options) => {
  expect(await resolve(...flags)).toEqual(options);
});

it("loads a tokenizer by its name", async () => {
  expect((await resolve("--tokenizer=gpt2")).tokenizer.encode("Hello world")).toEqual([15496, 995]);
});

it("publishes every option that JSON can hold in the JSON Schema, and no other key", () => {
  const { properties, additionalProperties } = configJsonSchema();
  const storable = names.filter((name) => name !== "fogSink");
  expect([Object.keys(properties), additionalProperties]).toEqual([
    [...storable, ...Object.keys(gatewayConfigSchema.shape), "$schema"],
    false,
  ]);
});

it("documents every option", () => {
  const page = readFileSync(new URL("../../docs/options.md", import.meta.url), "utf8");
  expect(names.filter((name) => !page.includes(`| \`${name}\` |`))).toEqual([]);
});
