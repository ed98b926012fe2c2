import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import type { ProgramRun } from "../../node/run-program.ts";
import { asRecord, type JsonRecord } from "../../transcript/json.ts";
import { standaloneFlags } from "../logs/opencode-store.ts";
import { RECALL_TOOLS, SERVER_NAME } from "../own-copy.ts";
import { piExtension } from "./pi-extension.ts";

export type AgentName = keyof typeof RECALL_TOOLS;

export interface Start {
  readonly prompt: string;
  /** The user's own arguments for the agent. */
  readonly args: readonly string[];
  readonly earlierLog: string;
  readonly sessionId: string;
  /** The recall server's command line. */
  readonly server: { readonly command: string; readonly args: readonly string[] };
  /** A private folder that lasts as long as the agent. */
  readonly scratch: string;
}

function withServer(settingsText: string, key: string, server: object): string {
  const settings: JsonRecord = asRecord(parse(settingsText));
  return JSON.stringify({ ...settings, [key]: { ...asRecord(settings[key]), [SERVER_NAME]: server } });
}

function claudeCode({ prompt, args, server }: Start): ProgramRun {
  const servers = withServer("", "mcpServers", server);
  const recall = ["--mcp-config", servers, "--allowedTools", RECALL_TOOLS["claude-code"]];
  // Both flags take any number of values, so the prompt is set apart.
  return { program: "claude", args: [...args, ...recall, "--", prompt] };
}

/** Codex hands a server only the variables that it names. These say where each harness's logs lie. */
const LOG_VARIABLES = ["CODEX_HOME", "XDG_DATA_HOME"];

function codex({ prompt, args, server }: Start): ProgramRun {
  // Codex starts its first turn without a server that is slow to start, unless that is required.
  const settings = Object.entries({ ...server, env_vars: LOG_VARIABLES, required: true });
  const flags = settings.flatMap(([key, value]) => [
    "-c",
    `mcp_servers.${SERVER_NAME}.${key}=${JSON.stringify(value)}`,
  ]);
  return { program: "codex", args: [...args, ...flags, prompt] };
}

async function opencode({ prompt, args, server }: Start): Promise<ProgramRun> {
  // By default version 2 hides a server's tools behind its Code Mode, and gives a call five seconds.
  const entry = { type: "local", command: [server.command, ...server.args], codemode: false, timeout: 120_000 };
  const env = { OPENCODE_CONFIG_CONTENT: withServer(process.env.OPENCODE_CONFIG_CONTENT ?? "", "mcp", entry) };
  const flags = (await standaloneFlags()).filter((flag) => !args.includes(flag));
  // `run` would put an argument in quotes, and escape those inside it.
  if (args[0] === "run") return { program: "opencode", args: [...args, ...flags], env, input: prompt };
  return { program: "opencode", args: [...args, ...flags, "--prompt", prompt], env };
}

function gemini({ prompt, args, sessionId }: Start): ProgramRun {
  const flag = process.stdin.isTTY ? "--prompt-interactive" : "--prompt";
  return { program: "gemini", args: [...args, "--session-id", sessionId, `${flag}=${prompt}`] };
}

/** A list of plain names shuts out an extension's tools too. One of `+name` and `-name` doesn't, and can't be mixed. */
function allowingRecall(args: readonly string[]): string[] {
  return args.map((arg, at) =>
    /^(?:--tools|-t)$/.test(args[at - 1] ?? "") && !/^[\s,]*[+-]/.test(arg) ? `${arg},${RECALL_TOOLS.pi}` : arg,
  );
}

async function pi({ prompt, args, earlierLog, scratch }: Start): Promise<ProgramRun> {
  const extension = join(scratch, "context-ledger.js");
  await writeFile(extension, piExtension(earlierLog));
  return { program: "pi", args: [...allowingRecall(args), "--extension", extension, prompt] };
}

/** How to start each agent with a first message and recall, without a change to any of its files. */
export const AGENTS: Record<AgentName, (start: Start) => ProgramRun | Promise<ProgramRun>> = {
  "claude-code": claudeCode,
  codex,
  opencode,
  gemini,
  pi,
};
