import { createHash } from "node:crypto";
import { realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import type { LogFolder } from "../harnesses/harness.ts";
import { HARNESSES } from "../harnesses/registry.ts";
import { headOf, namesIn } from "./peek.ts";

export interface FoundLog {
  readonly path: string;
  /** The harness's title, such as "Claude Code". */
  readonly host: string;
}

export interface SessionLog extends FoundLog {
  /** From the file's name. Gemini CLI puts only the first eight characters there. */
  readonly sessionId: string;
  readonly modifiedMs: number;
}

export interface LogSearch {
  /** The project's directory, or one inside it. The default is the working directory. */
  readonly directory?: string;
  readonly environment?: Readonly<Record<string, string | undefined>>;
}

type Candidate = SessionLog & { readonly folder: LogFolder };

const SHORTEST_ID = 8;

function readVariable(variable: string | undefined, { environment = process.env }: LogSearch): string | undefined {
  return (variable && environment[variable]) || undefined;
}

/** The paths in a harness's folder. Where it files by project, `directories` narrows them. */
async function pathsIn(folder: LogFolder, search: LogSearch, directories?: readonly string[]): Promise<string[]> {
  const home = readVariable("HOME", search) ?? readVariable("USERPROFILE", search) ?? homedir();
  const named = (variable?: string): string | undefined =>
    readVariable(variable, search)?.replace(/^~(?=[/\\]|$)/, () => home);
  const flat = named(folder.flatVariable);
  if (flat) return (await namesIn(flat)).map((name) => join(flat, name));
  const top = join(named(folder.variable) ?? join(home, folder.root), folder.inner);
  if (!folder.isProjectFolder) return (await namesIn(top, true)).map((name) => join(top, name));
  const projects = (await namesIn(top)).filter(
    (name) => directories?.some((each) => folder.isProjectFolder?.(name, each)) ?? true,
  );
  const paths = projects.map(async (project) =>
    (await namesIn(join(top, project))).map((name) => join(top, project, name)),
  );
  return (await Promise.all(paths)).flat();
}

async function newestFirst(
  search: LogSearch,
  wanted: (sessionId: string) => boolean,
  directories?: readonly string[],
): Promise<Candidate[]> {
  const logs: Candidate[] = [];
  for (const { title: host, logFolder: folder } of HARNESSES) {
    if (!folder) continue;
    // A chosen id may recur in another project, and a setting may put the log anywhere.
    const own = directories ? undefined : readVariable(folder.logVariable, search);
    const isWanted = own !== undefined && wanted(folder.fileName.exec(basename(own))?.[1] ?? "");
    for (const path of isWanted ? [own] : await pathsIn(folder, search, directories)) {
      const sessionId = folder.fileName.exec(basename(path))?.[1];
      if (sessionId === undefined || !wanted(sessionId)) continue;
      const file = await stat(path).catch(() => undefined);
      if (file?.isFile() && file.size > 0) logs.push({ path, host, sessionId, modifiedMs: file.mtimeMs, folder });
    }
  }
  return logs.sort((a, b) => b.modifiedMs - a.modifiedMs);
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

/** This project's logs from every harness, newest first. Some must be opened to tell, so they come one at a time. */
export async function* projectLogs(search: LogSearch = {}): AsyncGenerator<SessionLog> {
  const { directory = process.cwd() } = search;
  const directories = await projectDirectories(await realpath(directory).catch(() => resolve(directory)));
  for (const { folder, ...log } of await newestFirst(search, () => true, directories)) {
    const isFiled = folder.isProjectFolder && !readVariable(folder.flatVariable, search);
    const isProjectLog = isFiled ? undefined : folder.isProjectLog;
    const head = isProjectLog ? await headOf(log.path) : "";
    const isOwn = (each: string): boolean =>
      isProjectLog?.(head, each, createHash("sha256").update(each).digest("hex")) ?? true;
    if (directories.some(isOwn)) yield log;
  }
}

/** The log that any harness last wrote to for this project. */
export async function findNewestLog(search: LogSearch = {}): Promise<FoundLog | undefined> {
  for await (const { path, host } of projectLogs(search)) return { path, host };
  return undefined;
}

/** The log of one session, whatever its project. */
export async function findSessionLog(id: string, search: LogSearch = {}): Promise<SessionLog | undefined> {
  const [found] = await newestFirst(
    search,
    (named) => named === id || (named.length === SHORTEST_ID && id.startsWith(named)),
  );
  if (!found) return undefined;
  const { folder: _folder, ...log } = found;
  return log;
}

/** The sessions that the environment names. There are several where one harness was started from another. */
export function sessionsInEnvironment(search: LogSearch = {}): Pick<SessionLog, "host" | "sessionId">[] {
  return HARNESSES.flatMap(({ title: host, logFolder }) => {
    const sessionId = readVariable(logFolder?.sessionVariable, search);
    return sessionId ? [{ host, sessionId }] : [];
  });
}
