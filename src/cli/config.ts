import type { Command } from "commander";
import type * as z from "zod/mini";
import { CONFIG_NAME, type Config, configSchema, readConfigFile, withTokenizer } from "../node/config-file.ts";
import type { Options } from "../options.ts";
import { fileSchema, type GatewayConfig, gatewayConfigSchema } from "./config-schema.ts";
import { addFlags, readFlags } from "./flags.ts";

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

/** Reads the named file, or else `context-ledger.json` in the working directory if there is one. */
function readWholeConfig(path?: string): Promise<Config & GatewayConfig> {
  return readConfigFile(fileSchema, path ?? CONFIG_NAME, path === undefined);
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
    `Read options from this file, not ./${CONFIG_NAME}`,
  );
}

/** The library's options for this run. A flag overrides the file, except that pins and tools add to the file's. */
export async function resolveOptions(command: Command): Promise<Options> {
  const flags = readFlags(command, configSchema);
  const file = await readConfig(command.opts().config);
  const options = { ...file, ...flags };
  if (file.pins && flags.pins) options.pins = [...file.pins, ...flags.pins];
  if (file.tools && flags.tools) options.tools = { ...file.tools, ...flags.tools };
  return withTokenizer(options);
}
