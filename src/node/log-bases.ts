import { realpath, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { historyBaseIn } from "../harnesses/codex.ts";
import { headOf, namesIn } from "./peek.ts";

// When a turn is undone, Codex goes on in a new file, which names how much of the old one still holds.

const ROLLOUT = /^rollout-.*\.jsonl$/;
const HOME = /^(.+)[/\\](?:sessions[/\\]\d{4}[/\\]\d\d[/\\]\d\d|archived_sessions)[/\\][^/\\]+$/;

export interface Bases {
  /** Oldest first. */
  readonly files: readonly { readonly path: string; readonly bytes: number }[];
  readonly isWhole: boolean;
}

/** The logs that are kept with this one, archived or not. */
async function logsBeside(log: string): Promise<string[]> {
  const home = HOME.exec(log)?.[1];
  const folders = home ? ["sessions", "archived_sessions"].map((name) => join(home, name)) : [dirname(log)];
  const listings = folders.map(async (folder) => {
    const names = await namesIn(folder, home !== undefined);
    return names.filter((name) => ROLLOUT.test(basename(name))).map((name) => join(folder, name));
  });
  return (await Promise.all(listings)).flat();
}

/** The openings of other files that come before this log. */
export async function basesOf(given: string | URL): Promise<Bases> {
  const files: Bases["files"][number][] = [];
  // The read itself says what is wrong with a path.
  const log = await realpath(given).catch(() => "");
  const seen = new Set([log]);
  let logs: string[] | undefined;
  for (let path = log; path.endsWith(".jsonl"); ) {
    // A pipe can be read only once.
    if (!(await stat(path).catch(() => undefined))?.isFile()) break;
    const base = historyBaseIn(await headOf(path));
    if (!base) break;
    logs ??= await logsBeside(log);
    path = logs.find((each) => each.endsWith(`${base.id}.jsonl`) && !seen.has(each)) ?? "";
    const size = (await stat(path).catch(() => undefined))?.size ?? 0;
    if (size < base.bytes) return { files, isWhole: false };
    seen.add(path);
    files.unshift({ path, bytes: base.bytes });
  }
  return { files, isWhole: true };
}
