import { readScriptResult } from "./result.ts";
import { readScript } from "./script.ts";

// A script may wait for a command by itself: `while (r.session_id) r = await tools.write_stdin(…)`.

const POLL = "write_stdin";

/** The commands that a script's unread polls can reach, besides those that it started. */
export interface Reach {
  /** Every number in it, since a handle may get to a poll by any way. */
  readonly handles: readonly string[];
  /** It loads what an earlier script stored. */
  readonly isAny: boolean;
}

/** Absent where all of a script's polls were read, or it has yet to end with this result. */
export function reachOfUnreadPolls(source: string, result: string): Reach | undefined {
  if (!source.includes(POLL) || (readScriptResult(result)?.status ?? "running") === "running") return undefined;
  if (!source.includes(POLL, readScript(source).calls.at(-1)?.end)) return undefined;
  return { handles: source.match(/\b\d+\b/g) ?? [], isAny: /\bload\(/.test(source) };
}

/** Where the last of the commands' objects in a result is of one that still runs: its handle, and its offset. */
export function lastRunningIn(result: string): { readonly handle: string; readonly at: number } | undefined {
  const at = result.lastIndexOf('"session_id":');
  const handle = at > result.lastIndexOf('"exit_code":') ? /:(\d+)/.exec(result.slice(at, at + 32))?.[1] : undefined;
  return handle === undefined ? undefined : { handle, at };
}
