import { join, resolve } from "node:path";
import * as z from "zod/mini";
import { RECALL_TOOL_NAME } from "../../compact/recall/tool.ts";
import { CONFIG_NAME, configSchema, readConfigFile, withTokenizer } from "../../node/config-file.ts";
import { type Options, optionsSchema, parseWith } from "../../options.ts";
import { type Mode, modeOption } from "./mode.ts";

export interface PluginOptions extends Options {
  readonly mode?: Mode;
}

export interface Settings {
  readonly mode: Mode;
  readonly options: Options;
}

const pluginSchema = z.extend(optionsSchema, { mode: modeOption });
/** The file serves the gateway too, whose keys are passed over. Any other is a mistake. */
const PASSED_OVER = "$schema upstream upstreams models shadow recall maxBodyBytes maxMemoryBytes prices".split(" ");
const fileSchema = z.extend(configSchema, Object.fromEntries(PASSED_OVER.map((key) => [key, z.optional(z.unknown())])));

/** The plugin's options over those of the project's `context-ledger.json`. */
export async function readSettings(directory: string, given: unknown): Promise<Settings> {
  const { mode = "augment", ...own } = parseWith(pluginSchema, given);
  const whole = await readConfigFile(fileSchema, join(directory, CONFIG_NAME), true);
  const file = await withTokenizer(parseWith(z.object(configSchema.shape), whole));
  const packetBudget = own.packetBudget ?? own.budget ?? file.packetBudget;
  // One OpenCode server can serve several projects, so its working directory says nothing.
  const ledger = own.fogLedgerPath ?? file.fogLedgerPath;
  const fogLedgerPath = ledger && resolve(directory, ledger);
  return { mode, options: { ...file, ...own, packetBudget, fogLedgerPath, recallTool: RECALL_TOOL_NAME } };
}
