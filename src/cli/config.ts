import { readFile } from "node:fs/promises";
import type { Command } from "commander";
import { ContextLedgerError } from "../errors.ts";
import { decodeText } from "../input/decode.ts";
import { placed, unreadableFile } from "../node/file-error.ts";
import { type Options, parseWith } from "../options.ts";
import { isRecord, parseJson } from "../transcript/json.ts";
import { type Config, configSchema } from "./config-schema.ts";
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
async function parseConfigText(text: string): Promise<unknown> {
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
export async function readConfig(path?: string): Promise<Config> {
  try {
    const bytes = await readFile(path ?? USUAL_PATH).catch((error: NodeJS.ErrnoException) => {
      if (path === undefined && error.code === "ENOENT") return undefined;
      throw unreadableFile(error);
    });
    if (bytes === undefined) return {};
    const value = await parseConfigText(decodeText(bytes));
    if (!isRecord(value)) return parseWith(configSchema, value);
    const { $schema: _forEditors, ...config } = value;
    return parseWith(configSchema, config);
  } catch (error) {
    throw placed(error, path ?? USUAL_PATH);
  }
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
