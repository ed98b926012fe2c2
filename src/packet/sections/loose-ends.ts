import { rootBehind } from "../../ledger/carried/left-off.ts";
import { type LedgerEvent, textOf } from "../../ledger/event.ts";
import type { ShellEffect } from "../../ledger/shell/effect.ts";
import { resolvePath } from "../../ledger/shell/paths.ts";
import { readShell } from "../../ledger/shell/read-shell.ts";
import { holdsProse, isScratch } from "../../ledger/state/file-kinds.ts";
import { isGivenUp, type Job } from "../../ledger/state/jobs.ts";
import { findStopped } from "../../ledger/state/stopped.ts";
import {
  type Action,
  isCheck,
  madeBy,
  runsGit,
  tookEffect,
  type Write,
  wasStopped,
} from "../../ledger/tools/action.ts";
import { firstString, handleIn } from "../../ledger/tools/table.ts";
import { SPEAKER_OF } from "../../ledger/voice/form.ts";
import { type Block, excerpt, excerptOf, type Piece } from "../block.ts";
import type { Page } from "../page.ts";
import { rebased } from "../rebase.ts";
import type { Section } from "../section.ts";
import { commandPieces, pathList, placedCommand, pointerPiece, readPathList } from "./describe.ts";

/** Opens the line of work in flight, for the writer and the reader alike. */
const IN_FLIGHT = "- Started, and no end seen: ";
const HEARD_FROM = "- Has written back, and may or may not be done: ";
const UNCHECKED = "- No test, lint or build was seen after the changes to ";
const HANDLE = ", handle ";
/** A command that the shell put in the background, or one that isn't shown whole, and its process id. */
const SHELL_PROCESS = /(?:[^&>]&(?![&>])|…`|: a command, ).*, handle \d+$/s;
const WHOLE_COMMAND = new RegExp(`^${IN_FLIGHT}\`(.{1,2000}[^…])\`[^\`]*$`, "s");
const MOST_JOBS = 8;
const LONGEST_BRIEF = 120;
const PLUMBING = new Set<ShellEffect["type"]>(["cd", "read", "inspect", "write"]);

function workPieces(page: Page, { action, span }: Job): Piece[] {
  const description = firstString(action.input, ["description"]);
  const [opening = ""] = (description ?? action.target).trimStart().split("\n", 1);
  const brief = ['"', excerpt(opening, LONGEST_BRIEF), '"'];
  if (action.role === "run") {
    // Only their own commands tell the jobs of one call apart.
    const isOneOfSeveral = page.ledger.jobs.running.filter((job) => job.action === action).length > 1;
    if (isOneOfSeveral) return placedCommand(page, action, span);
    return description !== undefined && action.target.includes("\n")
      ? ["a command, ", ...brief]
      : placedCommand(page, action);
  }
  if (opening === "") return ["a call of ", excerpt(action.tool, LONGEST_BRIEF)];
  const isMessage = description === undefined && action.role === "delegate" && handleIn(action.input) !== "";
  return [isMessage ? "a helper that was sent the message " : "a helper, ", ...brief];
}

function jobPieces(page: Page, job: Job): Piece[] {
  const { handle, action } = job;
  return [
    page.ledger.jobs.heardFrom.has(handle ?? "") ? HEARD_FROM : IN_FLIGHT,
    ...workPieces(page, job),
    ` [${action.call.origin.pointer}]`,
    ...(handle === undefined ? [] : [HANDLE, excerpt(handle, LONGEST_BRIEF)]),
  ];
}

/** A commit has ended once a log shows it. */
function hasCommitted({ ledger }: Page, { action }: Job): boolean {
  const { head } = ledger.repository.checkout;
  const last = action.effects.at(-1);
  if (!head?.subject || !head.origin || last?.type !== "git" || last.verb !== "commit") return false;
  return head.origin.call.origin.sequence > action.call.origin.sequence && action.target.includes(head.subject);
}

/** Whether the calls since an earlier packet have left behind a command that it gave as running. */
function isLeftBehind({ ledger: { actions } }: Page, line: LedgerEvent): boolean {
  const command = WHOLE_COMMAND.exec(textOf(line))?.[1];
  const since = actions.all.filter(({ call }) => call.origin.sequence > line.origin.sequence);
  return command !== undefined && isGivenUp(readShell(command), since);
}

function runsProgram({ role, effects }: Action): boolean {
  return role === "run" && effects.some(({ type }) => !PLUMBING.has(type));
}

/** A command that the agent is in the middle of mending. A check's failure, or the last step's, is told elsewhere. */
function unmended(page: Page): Piece[] {
  const { turns, outputs, repository } = page.ledger;
  const { actions = [], reply } = turns.at(-1) ?? {};
  const failed = actions.findLast(runsProgram);
  if (reply || failed?.outcome !== "failed" || isCheck(failed)) return [];
  // A merge that stopped is continued, not run again, and the state of play tells of it.
  if (repository.checkout.inProgress && runsGit(failed)) return [];
  const isEdited = actions
    .slice(actions.indexOf(failed) + 1)
    .some((each) => madeBy(each).some(({ path }) => !isScratch(path)));
  const error = isEdited ? outputs.findings(failed).failures[0]?.[0] : undefined;
  if (!error) return [];
  const outcome = `${pointerPiece(failed)} failed, and was not run again after the edits since: "`;
  return ["- ", ...placedCommand(page, failed), outcome, excerptOf(error, LONGEST_BRIEF), '"'];
}

/** The changes to code that came after the last check of any kind. */
function unchecked(page: Page): Piece[] {
  const {
    actions: { all },
    checks,
    earlier,
    repository,
  } = page.ledger;
  const newest = checks[0]?.action;
  const checked = all.findLastIndex((action) => isCheck(action) && (!wasStopped(action) || action === newest));
  const carried = checked < 0 ? page.carriedOpening(looseEnds.name, UNCHECKED).at(-1) : undefined;
  const { paths: before = [], hasMore } = carried ? readPathList(textOf(carried).slice(UNCHECKED.length)) : {};
  const since = all
    .slice(checked + 1)
    .flatMap((action) => (tookEffect(action) ? action.writes : []))
    .filter((write) => repository.thrownAway.get(write) !== "sure");
  const kept = before
    .map((path) => resolvePath(rootBehind(earlier, carried), path))
    .filter((path) => !repository.thrownAway.has(repository.inherited.get(path) as Write));
  const paths = [...kept.reverse(), ...since.map(({ path }) => path)];
  function wasDeleted(path: string): boolean {
    const { status, perhaps } = page.ledger.files.find(path) ?? {};
    return status === "deleted" || status === "restored" || perhaps === "deleted";
  }
  const code = paths.filter((path) => !isScratch(path) && !holdsProse(path) && !wasDeleted(path));
  return code.length > 0 ? [UNCHECKED, ...pathList(page, code.reverse(), undefined, hasMore)] : [];
}

/** Only the user's next words tell whether the command was put off or forbidden. */
function interrupted({ ledger: { actions, utterances } }: Page): Piece[] {
  const stopped = findStopped(actions.all);
  if (!stopped) return [];
  const line = ["- The user interrupted ", ...commandPieces(stopped), ", and it has not been run since"];
  const { sequence } = stopped.call.origin;
  const next = utterances.find(({ origin, form }) => origin.sequence > sequence && SPEAKER_OF[form] === "user");
  const [words] = next?.form === "typed" || next?.form === "correction" ? next.statements : [];
  if (!words) return line;
  return [...line, `. Their next words [${words.origin.pointer}]: "`, excerptOf(words, LONGEST_BRIEF), '"'];
}

/** What is unfinished and no other section tells. These are facts, not orders. */
function draft(page: Page, section: Block): void {
  const { jobs } = page.ledger;
  const add = (head: Piece[], reports?: LedgerEvent[]): void => {
    const subject = page.computed("state", undefined, "", { unresolved: true });
    if (head.length > 0) page.add(section, { head, reports, subject, tier: "status" });
  };
  const running = jobs.running.filter((job) => !hasCommitted(page, job)).slice(-MOST_JOBS);
  const handleOf = (line: LedgerEvent): string => textOf(line).split(HANDLE).at(-1) ?? "";
  const listed = page.carriedOpening(looseEnds.name, IN_FLIGHT, HEARD_FROM);
  const mayBeKilled = jobs.hasKilledBlindly(listed.slice(-MOST_JOBS).map(handleOf));
  const carried = listed
    .filter((line) => !jobs.isSettled(handleOf(line)) && !(mayBeKilled && SHELL_PROCESS.test(textOf(line))))
    .slice(-MOST_JOBS)
    .filter((line) => !isLeftBehind(page, line));
  for (const line of carried.slice(Math.max(0, carried.length + running.length - MOST_JOBS))) {
    if (jobs.heardFrom.has(handleOf(line)) && textOf(line).startsWith(IN_FLIGHT))
      add([HEARD_FROM, excerpt(rebased(page.ledger, textOf(line).slice(IN_FLIGHT.length), line))], [line]);
    else page.addCarried(section, line, "state", { unresolved: true }, "status");
  }
  for (const job of running) add(jobPieces(page, job));
  // Beside newer messages, the rest would be out of date as it is read.
  if (page.setting.later) return;
  add(unmended(page));
  add(unchecked(page), page.carriedOpening(looseEnds.name, UNCHECKED));
  add(interrupted(page));
}

export const looseEnds: Section = {
  name: "loose-ends",
  heading: "## Loose ends",
  draft,
  // Of work without a handle, nothing could ever show that it has ended.
  readBack: (entries, text) =>
    entries.filter(
      ({ start, end }) =>
        text.startsWith(UNCHECKED, start) ||
        ([IN_FLIGHT, HEARD_FROM].some((opening) => text.startsWith(opening, start)) &&
          text.slice(start, end).includes(HANDLE)),
    ),
};
