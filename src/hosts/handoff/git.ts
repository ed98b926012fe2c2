import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

export interface GitCommit {
  readonly hash: string;
  readonly subject: string;
}

/** A working tree as git has it now. Paths are absolute. */
export interface GitState {
  /** Absent where HEAD is detached. */
  readonly branch: string | undefined;
  /** Absent before the first commit. */
  readonly head: GitCommit | undefined;
  readonly upstream: { readonly name: string; readonly ahead: number; readonly behind: number } | undefined;
  readonly operation: string | undefined;
  readonly uncommitted: readonly string[];
  readonly conflicts: readonly string[];
  readonly stashes: number;
  /** Set where HEAD has moved since the given moment. Commits are newest first. */
  readonly moved: { readonly commits: readonly GitCommit[]; readonly paths: readonly string[] } | undefined;
}

/** When a log ended, and the commit that it last showed at HEAD. */
export interface Moment {
  readonly endedMs: number;
  readonly hash: string | undefined;
}

const OPERATIONS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
};
/** In `status --porcelain=v2`: a change, a conflict or an untracked file, with the fields before its path. */
const ENTRY = /^(?:1(?: \S+){7}|u(?: \S+){9}|\?) (.+)$/s;
const READ_ONLY = ["--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false"];

/** The records of a command's output, which are none where it fails. */
async function git(cwd: string, args: readonly string[], separator = "\0"): Promise<string[]> {
  const run = promisify(execFile)("git", [...READ_ONLY, ...args], { cwd, maxBuffer: 2 ** 28 });
  return (await run.catch(() => ({ stdout: "" }))).stdout.split(separator).filter(Boolean);
}

export async function isInRepository(directory: string): Promise<boolean> {
  return (await git(directory, ["rev-parse", "--show-toplevel"])).length > 0;
}

async function commitsIn(top: string, ...range: string[]): Promise<GitCommit[]> {
  const lines = await git(top, ["log", "-z", "--format=%H %s", ...range, "--"]);
  return lines.map((line) => ({ hash: line.slice(0, line.indexOf(" ")), subject: line.slice(line.indexOf(" ") + 1) }));
}

/** The reflog sees pulls and checkouts, whose commits may be old. It counts in seconds, so the log settles a tie. */
async function headAt(top: string, { endedMs, hash: shown = "" }: Moment): Promise<string | undefined> {
  const ended = Math.floor(endedMs / 1000);
  for (const entry of await git(top, ["log", "-gz", "--date=unix", "--format=%H %gd", "HEAD", "--"])) {
    const [, hash = "", seconds] = /^(\w+) .*\{(\d+)\}$/.exec(entry) ?? [];
    if (Number(seconds) < ended || (Number(seconds) === ended && hash.startsWith(shown))) return hash;
  }
  return (await commitsIn(top, "-1", `--before=@${ended} +0000`))[0]?.hash;
}

async function movedSince(top: string, head: GitCommit, moment: Moment): Promise<GitState["moved"]> {
  const then = await headAt(top, moment);
  if (then === head.hash) return undefined;
  if (then === undefined) return { commits: await commitsIn(top, "HEAD"), paths: [] };
  const paths = await git(top, ["diff", "-z", "--name-only", "--no-renames", then, "HEAD", "--"]);
  return { commits: await commitsIn(top, `${then}..HEAD`), paths: paths.map((path) => join(top, path)) };
}

/** Nothing outside a repository, or without git. */
export async function readGit(directory: string, moment: Moment): Promise<GitState | undefined> {
  const [top, gitFolder] = await git(directory, ["rev-parse", "--show-toplevel", "--absolute-git-dir"], "\n");
  if (!top || !gitFolder) return undefined;
  const status = await git(top, ["status", "--porcelain=v2", "-z", "--branch", "--no-renames", "-uall"]);
  if (status.length === 0) return undefined;
  const header = (name: string): string | undefined =>
    status.find((line) => line.startsWith(`# branch.${name} `))?.slice(`# branch.${name} `.length);
  const pathsIn = (lines: string[]): string[] =>
    lines.flatMap((line) => ENTRY.exec(line)?.[1] ?? []).map((path) => join(top, path));
  const [ahead, behind] = header("ab")?.match(/\d+/g)?.map(Number) ?? [];
  const [head] = await commitsIn(top, "-1");
  return {
    branch: header("head") === "(detached)" ? undefined : header("head"),
    head,
    upstream: ahead === undefined ? undefined : { name: header("upstream") ?? "", ahead, behind: behind ?? 0 },
    operation: Object.entries(OPERATIONS).find(([name]) => existsSync(join(gitFolder, name)))?.[1],
    uncommitted: pathsIn(status),
    conflicts: pathsIn(status.filter((line) => line.startsWith("u "))),
    stashes: (await git(top, ["stash", "list", "-z"])).length,
    moved: head && (await movedSince(top, head, moment)),
  };
}
