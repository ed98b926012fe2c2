import { keepShape } from "../../shapes.ts";
import { asText } from "../../transcript/json.ts";
import type { LeftOff } from "../carried/entries.ts";
import { looksAround, type ShellEffect } from "../shell/effect.ts";
import { contains } from "../shell/paths.ts";
import { endsUnseen, succeeded } from "../state/verdict.ts";
import {
  type Action,
  lacksExitCode,
  lacksOutput,
  outputText,
  runsGit,
  tookEffect,
  type Write,
} from "../tools/action.ts";
import { type Actions, startingDirectory } from "../tools/actions.ts";
import type { Turn } from "../turns.ts";
import { type Repository, RepositoryTracker } from "./repository.ts";
import { findUndone } from "./undone.ts";

function changesRepository(effect: ShellEffect): boolean {
  return effect.type === "git" && !looksAround(effect);
}

function noteAction(tracker: RepositoryTracker, action: Action, undone: ReadonlySet<Write>): void {
  const { branch } = action.call.origin.message;
  // A call may be logged only once it has run.
  const isItsOwn =
    (runsGit(action, "checkout") || runsGit(action, "switch")) &&
    action.effects.some(({ words }) => words.includes(branch ?? ""));
  tracker.noteLocation(action.sessionDirectory, isItsOwn ? undefined : branch);
  if (action.role === "delegate")
    tracker.noteHelper(Object.values(action.input).map(asText).join("\n"), outputText(action));
  else if (action.role !== "run") {
    for (const write of tookEffect(action) ? action.writes : [])
      if (!undone.has(write)) tracker.noteEdit(write.path, write);
  } else if (action.outcome !== "refused") {
    // A command that never ended casts the same doubt as one that failed.
    const failed =
      action.outcome !== "ok" ||
      endsUnseen(action) ||
      (lacksExitCode(action) && action.effects.some(changesRepository));
    const isVouched = runsGit(action, "push") && succeeded(action);
    const { effects, writes, startDirectory: directory } = action;
    const isUnrecorded = lacksOutput(action);
    const hidesOutput = action.target.includes("/dev/null") || isUnrecorded;
    // Git's silence means much, so output that was not recorded has to read as cut.
    const output = isUnrecorded ? `${outputText(action)}\n[truncated]` : outputText(action);
    tracker.noteRun({ effects, writes, output, failed, isVouched, hidesOutput, directory }, action);
  }
}

/** Where the session ran when a packet was written. */
function sessionBefore({ directory, session }: LeftOff, actions: Actions): string | undefined {
  const start = startingDirectory(actions);
  if (start === undefined || directory === undefined) return undefined;
  // Without a log to tell, a packet doesn't name a session that runs in a folder above the work.
  const runsAbove = actions.all[0]?.call.origin.message.directory === undefined && contains(start, directory);
  return session ?? (runsAbove ? start : directory);
}

export function readRepository(
  turns: readonly Turn[],
  { creations, firstTouches }: Record<"creations" | "firstTouches", ReadonlySet<Write>>,
  actions: Actions,
  earlier: LeftOff,
  newestBranch: string | undefined,
): Repository {
  const tracker = keepShape(
    new RepositoryTracker(
      (write) => creations.has(write),
      (write) => firstTouches.has(write),
    ),
  );
  tracker.resume(earlier, sessionBefore(earlier, actions));
  const undone = findUndone(turns);
  for (const { actions: calls, reply } of turns) {
    tracker.noteUsersTurn();
    for (const action of calls) {
      noteAction(tracker, action, undone);
      tracker.dateSwitch(action);
    }
    if (reply) tracker.noteHandBack();
  }
  // Amid the agent's own checkouts, the log may lag behind.
  const isIdle = turns.at(-1)?.reply !== undefined || turns.at(-1)?.actions.length === 0;
  tracker.noteLocation(actions.directory, isIdle ? newestBranch : undefined);
  tracker.dateSwitch();
  return tracker.state();
}
