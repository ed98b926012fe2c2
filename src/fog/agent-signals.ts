import { type Action, isUsers, runsGit, tookEffect, wasStopped } from "../ledger/tools/action.ts";
import type { LineRange } from "../span.ts";
import type { Sighting } from "./counts.ts";

/** How many earlier reads of a file a new one is compared with. */
const MOST_RANGES = 64;
const VERBS_THAT_KEEP_FILES = new Set(["add", "commit", "push", "fetch", "tag", "branch"]);

/** No range means the whole file. Paging on through a file shares an edge at most, and is no re-read. */
function covers(earlier: LineRange | undefined, later: LineRange | undefined): boolean {
  if (!earlier || !later) return !earlier;
  const shared = Math.min(earlier.last, later.last) - Math.max(earlier.first, later.first) + 1;
  return shared * 2 > later.last - later.first + 1;
}

/** A checkout or a formatter changes files without naming them. */
function mayChangeAnyFile({ effects }: Action): boolean {
  return effects.some((effect) =>
    effect.type === "git"
      ? !VERBS_THAT_KEEP_FILES.has(effect.verb)
      : effect.type === "check" && effect.category === "format",
  );
}

/** Work that the agent does again although, as far as the history shows, nothing has changed since. */
export function agentSightings(actions: readonly Action[]): Sighting[] {
  const sightings: Sighting[] = [];
  const rangesRead = new Map<string, (LineRange | undefined)[]>();
  const commandsRun = new Set<string>();
  for (const action of actions) {
    if (wasStopped(action)) continue;
    const message = action.call.origin.messageIndex;
    for (const { path, lines } of action.outcome === "failed" || isUsers(action) ? [] : action.reads) {
      const earlier = rangesRead.get(path) ?? [];
      sightings.push({ name: "reads", message });
      if (earlier.some((range) => covers(range, lines))) sightings.push({ name: "rereads", message });
      else rangesRead.set(path, [...earlier.slice(1 - MOST_RANGES), lines]);
    }

    const isCommand = action.role === "run" && action.reads.length === 0 && !isUsers(action);
    const command = `${action.startDirectory ?? ""}\n${action.target.trim()}`;
    if (isCommand) sightings.push({ name: "commands", message });
    if (isCommand && commandsRun.has(command)) sightings.push({ name: "repeatedCommands", message });

    const written = tookEffect(action) ? action.writes : [];
    for (const { path } of written) rangesRead.delete(path);
    if (mayChangeAnyFile(action)) rangesRead.clear();
    if (written.length > 0 || runsGit(action)) commandsRun.clear();
    if (isCommand) commandsRun.add(command);
  }
  return sightings;
}
