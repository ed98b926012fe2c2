import { existsSync, lstatSync, realpathSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { dirname, isAbsolute, relative, resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import type { Ledger } from "../../ledger/ledger.ts";
import { relativeTo } from "../../ledger/shell/paths.ts";
import { tailOf } from "../logs/conversations.ts";
import { exportSession, isOpenCodeSession } from "../logs/opencode-store.ts";
import { type GitState, isInRepository, readGit } from "./git.ts";

/** The project as it is now, beside what a log says of it. */
export interface WorkingTree {
  readonly directory: string;
  /** False where the log was written in a folder that isn't this one. */
  readonly isLogsOwn: boolean;
  /** True where, besides, few of the log's files are here. Nothing is then compared with the log. */
  readonly seemsUnrelated: boolean;
  readonly git: GitState | undefined;
  /** Absent for a log from standard input. */
  readonly endedMs: number | undefined;
  /** Absolute paths of the files that were written or removed after the log ended. */
  readonly changedSince: readonly string[];
}

/** A record's time: as a date in a JSON Lines log, and in milliseconds in OpenCode's export. */
const TIME = /"timestamp": ?"(\d{4}-[^"]+)"|"(?:created|completed)": ?(\d{13})/g;
/** A reply, or the result of a command. The user may have typed `/exit` long after, and edited files in between. */
const AGENTS_STEP =
  /"(?:role|type)": ?"(?:assistant|gemini|tool_?[rR]esult|\w+_call_output|bashExecution)"|<bash-stdout>|<user_shell_command>/;

/** A copy of a log has a newer date than its last record, so the file's own serves only where no record has one. */
async function endOf(log: string): Promise<number | undefined> {
  if (log === "-") return undefined;
  const read = async (): Promise<Buffer> => (log.endsWith(".gz") ? gunzipSync(await readFile(log)) : tailOf(log));
  const text = isOpenCodeSession(log) ? await exportSession(log) : String(await read().catch(() => ""));
  const step = text.split("\n").findLast((line) => AGENTS_STEP.test(line) && line.search(TIME) >= 0);
  const [, date = "", milliseconds] = [...(step ?? text).matchAll(TIME)].at(-1) ?? [];
  return Number(milliseconds) || Date.parse(date) || (await stat(log)).mtimeMs;
}

/** Where the agent last worked, which may be another worktree. A log from elsewhere is taken to be of this project. */
async function directoryOf({ directory }: Ledger): Promise<string> {
  if (directory === undefined || !isAbsolute(directory) || !existsSync(directory)) return process.cwd();
  const isProject = (await isInRepository(directory)) || !(await isInRepository(process.cwd()));
  return isProject ? realpathSync(directory) : process.cwd();
}

/** For a file that is gone, when its folder last changed. */
function changedMs(path: string): number {
  try {
    return lstatSync(path).mtimeMs;
  } catch {
    return dirname(path) === path ? 0 : changedMs(dirname(path));
  }
}

export async function readWorkingTree(ledger: Ledger, log: string): Promise<WorkingTree> {
  const { root, files, repository } = ledger;
  const [directory, endedMs] = await Promise.all([directoryOf(ledger), endOf(log)]);
  const { head, movedBy } = repository.checkout;
  const git = await readGit(directory, { endedMs: endedMs ?? Date.now(), hash: movedBy ? undefined : head?.hash });

  const known = new Map(files.all.map((file) => [resolve(directory, relativeTo(root, file.path)), file]));
  const listed = new Set([...(git?.uncommitted ?? []), ...(git?.moved?.paths ?? [])]);
  function isChanged(path: string): boolean {
    const file = known.get(path);
    const isOurs = listed.has(path) || !relative(directory, path).startsWith("..");
    const wasThere = file?.status !== "deleted" && (listed.has(path) || !!file?.writes.length);
    return isOurs && (existsSync(path) || wasThere) && Math.floor(changedMs(path)) > (endedMs ?? Date.now());
  }
  const isLogsOwn = root === undefined || (existsSync(root) && realpathSync(root) === directory);
  const inside = [...known.keys()].filter((path) => !relative(directory, path).startsWith(".."));
  const seemsUnrelated = !isLogsOwn && inside.filter((path) => existsSync(path)).length < Math.floor(inside.length / 3);
  return {
    directory,
    isLogsOwn,
    seemsUnrelated,
    git,
    endedMs,
    changedSince: [...new Set([...known.keys(), ...listed])].filter(isChanged),
  };
}
