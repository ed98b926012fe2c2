import { TEXT_OVERHEAD } from "./cost.ts";
import type { CutPoint } from "./cut.ts";
import type { History } from "./history.ts";
import { NoteSchedule } from "./note.ts";
import { cutWithin, type Failure, type Plan, plannedLength, type Task } from "./plan.ts";
import { anyUnread } from "./situation.ts";
import { Steps } from "./steps.ts";

const COARSEST_GRAIN = 2048;

/** How far a replay has come, and what it has decided on the way. */
interface Replay {
  readonly steps: Steps;
  readonly cuts: CutPoint[];
  budget: number;
  failure?: Failure;
  schedule: NoteSchedule;
  noteRequests: number[];
  /** Of the newest request, once rewritten. */
  size: number;
  historyTokens: number;
  tokensSinceMove: number;
}

/** What stays the same throughout one replay. */
interface Terms extends Task {
  readonly trigger: number;
  /** `preambleTokens`, rounded up. */
  readonly preamble: number;
  readonly noteTokens: number;
  /** Where the newest request ends. */
  readonly length: number;
}

/**
 * Goes through every request that this history has been, and moves the cut wherever that request did. Only
 * allowances enter the sums, never a packet's real size, so no earlier packet has to be written.
 */
export function replayLoop(task: Task, trigger: number): Plan {
  const { history, sums, limits } = task;
  const preamble = roundUp(task.preambleTokens, Math.min(COARSEST_GRAIN, Math.ceil(limits.budget / 16)));
  const length = plannedLength(history);
  const terms = { trigger, preamble, length, noteTokens: task.note ? sums.noteRequest() : 0, ...task };
  const replay = takeCached(terms) ?? begin(terms);
  for (let end = replay.steps.end + 1; end <= length; end++) if (endsRequest(terms, end)) advance(replay, terms, end);

  const { cuts, budget, failure, noteRequests } = replay;
  const resumed = sums.between(length, history.length);
  const [historyTokens, tokensSinceMove] = [replay.historyTokens + resumed, replay.tokensSinceMove + resumed];
  if (history.cached && !failure && length > history.leading)
    history.cached.replay = { key: keyOf(terms, replay), covers: length - history.firstEntry, value: replay };
  const sent = failure ? [] : noteRequests.filter((end) => isSent(history, end));
  return { cuts: cuts.slice(), budget, failure, noteRequests: sent, historyTokens, tokensSinceMove };
}

function begin({ history, limits: { budget }, recallTool, trigger, preamble, noteTokens }: Terms): Replay {
  const steps = new Steps(history, recallTool);
  const schedule = new NoteSchedule(budget, trigger - noteTokens);
  return { steps, cuts: [], budget, schedule, noteRequests: [], size: preamble, historyTokens: 0, tokensSinceMove: 0 };
}

/** The last request's replay, where this history shows that request too. The cache never holds one in mid-step. */
function takeCached(terms: Terms): Replay | undefined {
  const { cached } = terms.history;
  if (!cached?.replay) return undefined;
  const [key, replay] = [cached.replay.key, cached.replay.value as Replay];
  cached.replay = undefined;
  return key === keyOf(terms, replay) && endsRequest(terms, replay.steps.end) ? replay : undefined;
}

/** All that a replay depends on, beside the messages. */
function keyOf(terms: Terms, { steps }: Replay): string {
  const { history, sums, limits, recallTool, trigger, preamble, noteTokens } = terms;
  const shape = [history.format.name, history.firstEntry, history.leading, history.fields.thinksManually];
  const sizes = [limits.budget, limits.mostBudget, limits.packetBudget, trigger, preamble, noteTokens];
  const loadedTools = Array.from(steps.loaded, (name) => sums.loaded([name]));
  return JSON.stringify([shape, sizes, loadedTools, sums.counter, recallTool, terms.keepsThinking]);
}

/** Takes the replay on to the request that ends at `end`. */
function advance(replay: Replay, terms: Terms, end: number): void {
  const { history, sums, trigger, preamble, noteTokens } = terms;
  const { steps, cuts } = replay;
  const earliestCut = cuts.at(-1)?.cut ?? 0;
  const added = sums.between(steps.end, end);
  const sent = added + sums.restored(earliestCut, steps.end, end);
  replay.historyTokens += added;
  replay.size += sent;
  replay.tokensSinceMove += sent;
  steps.walkTo(history, sums, end);
  // A result can arrive after its call was cut. Then the cut has to pass the result too.
  if (replay.size <= trigger && steps.oldestNeeded >= earliestCut && !steps.carry.missesDefinition(cuts.at(-1))) {
    if (terms.note) askForNoteIfDue(replay, terms);
    return;
  }

  const { choice, budget } = cutWithin(terms, steps, preamble, earliestCut);
  replay.budget = budget;
  replay.failure = "cause" in choice ? choice : undefined;
  if ("cause" in choice) return;
  cuts.push(choice);
  steps.oldestNeeded = Number.POSITIVE_INFINITY;
  replay.size = preamble + TEXT_OVERHEAD + choice.packetTokens + choice.keptTokens;
  replay.schedule = new NoteSchedule(budget, trigger - noteTokens);
  replay.noteRequests = [];
  replay.tokensSinceMove = 0;
}

function askForNoteIfDue(replay: Replay, { history, trigger, noteTokens }: Terms): void {
  const { steps, schedule, size } = replay;
  if (!canAsk(history, steps) || !schedule.isDue(size, steps.turnStart >= steps.resultsStart)) return;
  // A client that keeps the rewritten history has the request already.
  if (size + noteTokens > trigger || anyUnread({ history, steps }, ({ asksForNote }) => asksForNote)) return;
  replay.noteRequests.push(steps.end);
  replay.size += noteTokens;
}

/** The model was called before each of its turns, and is about to be called again. */
function endsRequest({ history, length }: Terms, end: number): boolean {
  if (end >= length) return end === length;
  return history.outline(end).role === "assistant" && history.outline(end - 1).role !== "assistant";
}

/**
 * Not before the agent's first turn, nor after an unfinished one. Results must stand alone where code waits for them,
 * and where a call of the same reply has yet to run: a server tool's, or one that was only approved.
 */
function canAsk(history: History, steps: Steps): boolean {
  const { resultsStart, end } = steps;
  if (resultsStart === history.leading || resultsStart === end) return false;
  const reply = resultsStart - 1;
  return !history
    .outline(reply)
    .links.some(({ needs, call }) => needs || (call !== undefined && steps.isUnanswered(reply, call)));
}

/** A note would spoil an answer that is short, or whose form is fixed. A request that was answered earlier stays, as the note does. */
function isSent(history: History, end: number): boolean {
  if (!history.fields.constrainsAnswer) return true;
  for (let index = end; index < history.length && history.outline(index).role === "assistant"; index++)
    if (history.outline(index).holdsNote) return true;
  return false;
}

/** Hosts put a date or a billing line in the system prompt. That mustn't move a cut made long ago. */
function roundUp(tokens: number, grain: number): number {
  return Math.ceil(tokens / Math.max(1, grain)) * grain;
}
