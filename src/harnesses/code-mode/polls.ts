import { matchesOf } from "../../matches.ts";
import { readScriptResult } from "./result.ts";
import { readScript } from "./script.ts";

// A script may wait for a command by itself: `while (r.session_id) r = await tools.write_stdin(…)`.

const POLL = "write_stdin";
const HANDLE = /"session_id":(\d+)/g;
const WAITS = /\bwhile\b|\bfor ?\([^;)]{0,200};/;
const ENDING = /"exit_code":/g;

/** The commands that a script's unread polls can reach, besides those that it started. */
export interface Reach {
  /** Every number in it, since a handle may get to a poll by any way. */
  readonly handles: readonly string[];
  /** It loads what an earlier script stored. */
  readonly isStored: boolean;
  /** It has one poll, and no loop that waits, so each command that it reaches answers once. */
  readonly isOneRound: boolean;
}

/** Absent where all of a script's polls were read, or it has yet to end with this result. */
export function reachOfUnreadPolls(source: string, result: string): Reach | undefined {
  if (!source.includes(POLL) || (readScriptResult(result)?.status ?? "running") === "running") return undefined;
  if (!source.includes(POLL, readScript(source).calls.at(-1)?.end)) return undefined;
  return {
    handles: source.match(/\b\d+\b/g) ?? [],
    isStored: /\bload\(/.test(source),
    isOneRound: source.indexOf(POLL) === source.lastIndexOf(POLL) && !WAITS.test(source),
  };
}

/**
 * The commands that a result shows as running, and can't have shown to end after that: by handle, the last such offset.
 * @param answering An ending names no command, so those of these that aren't shown as running account for one each.
 */
export function lastRunningIn(result: string, answering: readonly string[]): ReadonlyMap<string, number> {
  const shown = new Map(matchesOf(HANDLE, result).map(({ 1: handle = "", index }) => [handle, index]));
  const endings = matchesOf(ENDING, result);
  if (endings.length <= answering.filter((handle) => !shown.has(handle)).length) return shown;
  return new Map([...shown].filter(([, index]) => index > (endings.at(-1)?.index ?? 0)));
}
