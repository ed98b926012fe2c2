import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, open, readFile, rm } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { ContextLedgerError } from "../../errors.ts";
import { asArray, asNumber, asRecord, asText, parseJson } from "../../transcript/json.ts";

// OpenCode keeps its conversations in a database whose layout is its own, so its command is asked for them.

const REFERENCE = /^opencode:(\w+)$/;
const LONGEST_RUN_MS = 60_000;

/** Its output goes to a file, since it may exit before a pipe has been drained. */
async function ask(...args: string[]): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "context-ledger-"));
  const output = await open(join(folder, "output"), "w");
  try {
    const child = spawn("opencode", args, { stdio: ["ignore", output.fd, "ignore"], timeout: LONGEST_RUN_MS });
    const [code] = await once(child, "exit").catch(() => []);
    if (code === 0) return await readFile(join(folder, "output"), "utf8");
    const cause = code === undefined ? "could not be started: is OpenCode on PATH?" : "failed";
    throw new ContextLedgerError("unreadable-file", `\`opencode ${args.join(" ")}\` ${cause}`);
  } finally {
    await output.close();
    await rm(folder, { recursive: true });
  }
}

let version: Promise<string> | undefined;

/** Version 2 works through a background service, which has neither this environment nor a reason to stay. */
export async function standaloneFlags(): Promise<string[]> {
  version ??= ask("--version");
  return /^\D*[01]\./.test(await version) ? [] : ["--standalone"];
}

/** What stands for a log's path. */
export function isOpenCodeSession(log: string): boolean {
  return REFERENCE.test(log);
}

export async function exportSession(log: string): Promise<string> {
  const flags = await standaloneFlags();
  return ask(...(flags.length > 0 ? ["session"] : []), "export", log.replace(REFERENCE, "$1"), ...flags);
}

/** Those of the working directory's project, newest first. */
export async function listSessions(most: number): Promise<{ path: string; modifiedMs: number }[]> {
  if (!existsSync(join(process.env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "opencode"))) return [];
  const listed = await ask("session", "list", "--format", "json", "-n", String(most), ...(await standaloneFlags()));
  return asArray(parseJson(listed))
    .map(asRecord)
    .map(({ id, updated }) => ({ path: `opencode:${asText(id)}`, modifiedMs: asNumber(updated) ?? 0 }));
}
