import { readFile } from "node:fs/promises";
import type { Command } from "commander";
import type * as z from "zod/mini";
import { ContextLedgerError } from "../errors.ts";
import { decodeText } from "../input/decode.ts";
import { placed, unreadableFile } from "../node/file-error.ts";
import { type Options, parseWith } from "../options.ts";
import { parseJson } from "../transcript/json.ts";
import { type Config, configSchema, fileSchema, type GatewayConfig, gatewayConfigSchema } from "./config-schema.ts";
import { addFlags, readFlags } from "./flags.ts";

const USUAL_PATH = "context-ledger.json";

/** The options that shape a packet. The others are for `compact`. */
export const PACKET_OPTIONS: readonly (keyof Config)[] = [
  "budget",
  "policy",
  "engine",
  "pins",
  "maskSecrets",
  "logPath",
  "recallTool",
  "tools",
  "tokenizer",
];

/** Editors treat files with a `$schema` as JSON with comments, so comments and trailing commas are allowed. */
export async function parseConfigText(text: string): Promise<unknown> {
  const plain = parseJson(text);
  if (plain !== undefined) return plain;
  const { parse } = await import("jsonc-parser");
  const errors: Parameters<typeof parse>[1] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0] === undefined) return value ?? {};
  const line = text.slice(0, errors[0].offset).split("\n").length;
  throw new ContextLedgerError("invalid-option", `Line ${line} is not valid JSON`);
}

/** Reads the named file, or else `context-ledger.json` in the working directory if there is one. */
async function readWholeConfig(path?: string): Promise<Config & GatewayConfig> {
  try {
    const bytes = await readFile(path ?? USUAL_PATH).catch((error: NodeJS.ErrnoException) => {
      if (path === undefined && error.code === "ENOENT") return undefined;
      throw unreadableFile(error);
    });
    if (bytes === undefined) return {};
    return parseWith(fileSchema, await parseConfigText(decodeText(bytes)));
  } catch (error) {
    throw placed(error, path ?? USUAL_PATH);
  }
}

function only<Schema extends z.ZodMiniObject>(schema: Schema, config: object): z.infer<Schema> {
  return Object.fromEntries(
    Object.entries(config).filter(([key]) => Object.hasOwn(schema.shape, key)),
  ) as z.infer<Schema>;
}

/** The library's options in that file. */
export async function readConfig(path?: string): Promise<Config> {
  return only(configSchema, await readWholeConfig(path));
}

/** The gateway's own options for this run. A flag overrides the file. */
export async function resolveGatewayConfig(command: Command): Promise<GatewayConfig> {
  const file = await readWholeConfig(command.opts().config);
  return { ...only(gatewayConfigSchema, file), ...readFlags(command, gatewayConfigSchema) };
}

/** Gives a command `--config`, and a flag for each of the listed options or for all. */
export function addOptionFlags(command: Command, keys?: readonly (keyof Config)[]): Command {
  return addFlags(command, configSchema, keys).option(
    "--config <file>",
    `Read options from this file, not ./${USUAL_PATH}`,
  );
}

/** The library's options for this run. A flag overrides the file, except that pins and tools add to the file's. */
export async function resolveOptions(command: Command): Promise<Options> {
  const flags = readFlags(command, configSchema);
  const file = await readConfig(command.opts().config);
  const { tokenizer, ...options } = { ...file, ...flags };
  if (file.pins && flags.pins) options.pins = [...file.pins, ...flags.pins];
  if (file.tools && flags.tools) options.tools = { ...file.tools, ...flags.tools };
  // The engines count o200k_base themselves.
  if (tokenizer === undefined || tokenizer === "o200k_base") return options;
  const { getEncoding } = await import("js-tiktoken");
  return { ...options, tokenizer: getEncoding(tokenizer) };
}
