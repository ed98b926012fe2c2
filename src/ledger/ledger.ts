import type { Engine, Weights } from "../bindings/engine.ts";
import type { Options } from "../options.ts";
import type { Message } from "../transcript/transcript.ts";
import type { LeftOff, PacketReader } from "./carried/entries.ts";
import { findLeftOff } from "./carried/left-off.ts";
import type { LedgerEvent } from "./event.ts";
import { findBriefs, findGoal, protectGoal } from "./goal.ts";
import { type Origin, originsOf } from "./origin.ts";
import { linkDialogue } from "./prose/dialogue.ts";
import { splitNotes } from "./prose/note.ts";
import { linkOutline } from "./prose/outline.ts";
import { readStatements } from "./prose/statements.ts";
import { readRepository } from "./repository/read-repository.ts";
import type { Repository } from "./repository/repository.ts";
import { type HistoryScan, scanHistory } from "./scan.ts";
import { beyondShortlist } from "./shortlist.ts";
import { type Changes, type Check, readChecks } from "./state/checks.ts";
import { type DeadEnd, readDeadEnds } from "./state/dead-ends.ts";
import { type FileTable, sharedFolder } from "./state/files.ts";
import { type Jobs, readJobs } from "./state/jobs.ts";
import { OutputEvents } from "./state/output-events.ts";
import { type OutsideEffect, readOutsideEffects } from "./state/outside.ts";
import { lastOutsideEdit } from "./state/outside-edits.ts";
import { followWorktrees, readFiles } from "./state/read-files.ts";
import { readTasks, type Task } from "./state/tasks.ts";
import { type Actions, readActions, startingDirectory } from "./tools/actions.ts";
import { groupTurns, type Turn } from "./turns.ts";
import { readUtterances, type Utterance } from "./voice/utterances.ts";
import { MESSAGE_WEIGHT } from "./weight.ts";

/** A history as typed events, and the working state that follows from them. */
export interface Ledger {
  readonly origins: readonly Origin[];
  readonly lastStep: number;
  readonly utterances: readonly Utterance[];
  /** The parts with prose that was past the limit, and has no statements. */
  readonly unread: ReadonlySet<Origin>;
  readonly actions: Actions;
  readonly outputs: OutputEvents;
  /** Never empty. */
  readonly turns: readonly Turn[];
  /** The index of the turn whose request set the task at hand. */
  readonly goal: number;
  /** The plan and the skills that are in force. */
  readonly briefs: ReadonlySet<Utterance>;
  utteranceOf(statement: LedgerEvent): Utterance | undefined;
  readonly scan: HistoryScan;
  /** Where the agent works, if the history says. */
  readonly directory: string | undefined;
  /** Where an earlier packet left off. */
  readonly earlier: LeftOff;
  /** The folder that paths are given from: the directory, an earlier packet's, or the prefix that most of them share. */
  readonly root: string | undefined;
  readonly repository: Repository;
  /** Whether the tool calls go back to the start. Behind a summary or a packet, what is not seen may still have been. */
  readonly isWhole: boolean;
  readonly jobs: Jobs;
  readonly files: FileTable;
  readonly checks: readonly Check[];
  /** All that would outdate a check from before the first call. */
  readonly changes: Changes;
  readonly tasks: readonly Task[];
  readonly outside: readonly OutsideEffect[];
  readonly deadEnds: readonly DeadEnd[];
}

/** What a history is read with. */
export interface Readers {
  readonly engine: Engine;
  readonly weights: Weights;
  readonly readPacket: PacketReader;
  readonly mostStatements?: number;
}

/** Where the session began, if its first calls came before any word of that. */
function unstatedStart(actions: Actions, earlier: LeftOff, promptDirectory: string | undefined): string | undefined {
  if (startingDirectory(actions) !== undefined) return undefined;
  // The message that stated it may be among those that a packet stands for.
  if (earlier.directory !== undefined) return earlier.session ?? earlier.directory;
  // Some harnesses keep their prompt up to date. One that the session has moved away from tells where it was.
  return actions.directory === undefined || actions.directory === promptDirectory ? undefined : promptDirectory;
}

/** @param promptDirectory What a system prompt states that is not among the messages. */
export function buildLedger(
  messages: readonly Message[],
  { engine, weights, readPacket, mostStatements = Number.POSITIVE_INFINITY }: Readers,
  options: Options,
  promptDirectory?: string,
): Ledger {
  const origins = originsOf(messages);
  function readFrom(directory?: string): Pick<Ledger, "actions" | "utterances" | "earlier"> {
    const actions = readActions(origins, options, mostStatements, directory);
    const utterances = splitNotes(readUtterances(origins, actions, readPacket));
    const earlier = findLeftOff(utterances, actions);
    const start = directory ? undefined : unstatedStart(actions, earlier, promptDirectory);
    return start ? readFrom(start) : { actions, utterances, earlier };
  }
  const { actions, utterances, earlier } = readFrom();
  const jobs = readJobs(origins, actions);
  // A message's weight allows for an ordinary call.
  const taken = Math.max(MESSAGE_WEIGHT * messages.length, actions.weight);
  const unread = beyondShortlist(utterances, taken, mostStatements);
  const scan = scanHistory(origins, utterances, unread, actions, engine, weights);
  for (const utterance of utterances) {
    readStatements(utterance, scan);
    linkOutline(utterance);
  }
  const outputs = new OutputEvents();
  const turns = groupTurns(utterances, actions.all);
  const lastStep = origins.at(-1)?.step ?? 0;
  linkDialogue(turns, outputs, lastStep);
  const goal = findGoal(turns);
  protectGoal(turns, goal);

  const files = readFiles(actions.all, earlier);
  const repository = readRepository(turns, files, actions, earlier, messages.at(-1)?.branch);
  followWorktrees(files, repository.vacated);
  const directory = repository.checkout.root === "." ? actions.directory : repository.checkout.root;
  const firstCall = actions.all[0]?.call.origin.sequence ?? origins.length;
  const isWhole = !utterances.some(
    ({ form, carried, origin }) => (carried || form === "summary") && origin.sequence < firstCall,
  );
  const speakers = new Map<LedgerEvent, Utterance>();
  return {
    origins,
    lastStep,
    utterances,
    unread: new Set(Array.from(unread, ({ origin }) => origin)),
    actions,
    outputs,
    turns,
    goal,
    briefs: findBriefs(turns, goal),
    utteranceOf: (event) => {
      if (speakers.size === 0)
        for (const said of utterances) for (const each of said.statements) speakers.set(each, said);
      return speakers.get(event);
    },
    scan,
    directory,
    earlier,
    root: directory ?? (earlier.isPasted ? undefined : earlier.root) ?? sharedFolder(files.all),
    repository,
    isWhole,
    jobs,
    files,
    ...readChecks(actions.all, outputs, isWhole, repository, lastOutsideEdit(origins)),
    tasks: readTasks(actions.all, earlier.tasks),
    outside: readOutsideEffects(actions.all, outputs),
    deadEnds: readDeadEnds(actions.all, outputs),
  };
}
