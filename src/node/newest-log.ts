import { createReadStream } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { asRecord, asText, parseJson } from "../transcript/json.ts";

export interface FoundLog {
  readonly path: string;
  readonly host: "Claude Code" | "Codex" | "pi";
}

export interface LogSearch {
  /** The project's directory, or one inside it. The default is the working directory. */
  readonly directory?: string;
  readonly environment?: Readonly<Record<string, string | undefined>>;
}

interface Candidate extends FoundLog {
  readonly modified: number;
}

/** Claude Code cuts a longer folder name here, and adds a hash. */
const LONGEST_FOLDER_NAME = 200;
/** A Codex log's first record holds the directory and the system prompt. */
const HEADER_BYTES = 256 * 1024;

function namesIn(folder: string, recursive = false): Promise<string[]> {
  return readdir(folder, { recursive }).catch(() => []);
}

async function logsIn(folder: string, host: FoundLog["host"]): Promise<Candidate[]> {
  const logs: Candidate[] = [];
  for (const name of await namesIn(folder, host === "Codex")) {
    // Claude Code keeps its subagents' logs under this prefix.
    if (!name.endsWith(".jsonl") || name.startsWith("agent-")) continue;
    const path = join(folder, name);
    const file = await stat(path).catch(() => undefined);
    if (file?.isFile() && file.size > 0) logs.push({ path, host, modified: file.mtimeMs });
  }
  return logs;
}

async function claudeCodeLogs(projects: string, directory: string): Promise<Candidate[]> {
  const name = directory.replace(/[^a-zA-Z0-9]/g, "-");
  const stem = `${name.slice(0, LONGEST_FOLDER_NAME)}-`;
  const shortened =
    name.length > LONGEST_FOLDER_NAME ? (await namesIn(projects)).find((other) => other.startsWith(stem)) : undefined;
  return logsIn(join(projects, shortened ?? name), "Claude Code");
}

function piLogs(sessions: string, directory: string): Promise<Candidate[]> {
  return logsIn(join(sessions, `--${directory.replace(/^[/\\]/, "").replace(/[/\\:]/g, "-")}--`), "pi");
}

/** Codex files its logs by date, so each must be opened to learn its project. A subagent's has none. */
async function codexDirectory(path: string): Promise<unknown> {
  const head = await text(createReadStream(path, { end: HEADER_BYTES })).catch(() => "");
  const { cwd, source } = asRecord(asRecord(parseJson(head.split("\n", 1)[0] ?? "")).payload);
  return asRecord(source).subagent === undefined ? cwd : undefined;
}

/** The directory, then its parents up to the root of its repository. Outside a repository, itself alone. */
async function projectDirectories(start: string): Promise<string[]> {
  const directories: string[] = [];
  for (let directory = start; directory !== directories.at(-1); directory = dirname(directory)) {
    directories.push(directory);
    if (await stat(join(directory, ".git")).catch(() => undefined)) return directories;
  }
  return [start];
}

/** The log that Claude Code, Codex or pi last wrote to for this project. */
export async function findNewestLog(search: LogSearch = {}): Promise<FoundLog | undefined> {
  const { directory = process.cwd(), environment = process.env } = search;
  const home = environment.HOME || environment.USERPROFILE || homedir();
  const folderOf = (variable: string, usual: string, inner: string): string =>
    join(environment[variable]?.replace(/^~(?=[/\\]|$)/, () => home) || join(home, usual), inner);

  const directories = await projectDirectories(await realpath(directory).catch(() => resolve(directory)));
  const candidates = await Promise.all([
    logsIn(folderOf("CODEX_HOME", ".codex", "sessions"), "Codex"),
    ...directories.map((each) => claudeCodeLogs(folderOf("CLAUDE_CONFIG_DIR", ".claude", "projects"), each)),
    ...directories.map((each) => piLogs(folderOf("PI_CODING_AGENT_DIR", ".pi/agent", "sessions"), each)),
  ]);
  for (const { path, host } of candidates.flat().sort((a, b) => b.modified - a.modified)) {
    if (host !== "Codex" || directories.includes(asText(await codexDirectory(path)))) return { path, host };
  }
  return undefined;
}
