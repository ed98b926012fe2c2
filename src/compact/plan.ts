import { PACKET_OVERHEAD } from "./cost.ts";
import { type Crossing, chooseCut, SMALLEST_PACKET } from "./cut.ts";
import type { History } from "./history.ts";
import type { Limits } from "./limits.ts";
import type { Scale } from "./scale.ts";
import { Steps } from "./steps.ts";

const LARGEST_DEFAULT_PACKET = 8000;
const COARSEST_GRAIN = 2048;

export interface Failure {
  readonly cause: "system-and-tools" | "newest-step";
  /** What the smallest valid rewrite takes. */
  readonly neededTokens: number;
}

export interface Plan {
  /** Every move of the cut, oldest first. The last is the one in force. */
  readonly crossings: readonly Crossing[];
  /** Set where this request can't be made to fit. */
  readonly failure?: Failure;
}

export interface Task {
  readonly history: History;
  readonly scale: Scale;
  readonly limits: Limits;
  /** The cost of the system prompt and the tools. */
  readonly preambleTokens: number;
  readonly recallTool?: string;
}

export function planCuts(task: Task): Plan {
  return task.limits.trigger === undefined ? fitNow(task) : replay(task, task.limits.trigger);
}

function fitNow(task: Task): Plan {
  const { history, scale, limits, preambleTokens } = task;
  const end = history.messages.length;
  const available = limits.budget - preambleTokens;
  if (scale.weigh(history.leading, end, 0, available) <= available) return { crossings: [] };

  const steps = stepsOf(task);
  steps.walkTo(end);
  const { room, allowance } = shareOut(limits, preambleTokens);
  const choice = chooseCut({ history, scale, steps, room, allowance, earliestCut: 0 });
  if ("neededRoom" in choice) return { crossings: [], failure: failureOf(limits, room, choice.neededRoom) };
  // No later request has to extend this one, so what the kept steps leave unused goes to the packet.
  const packetTokens = limits.packetBudget === undefined ? room - choice.keptTokens : choice.packetTokens;
  return { crossings: [{ ...choice, packetTokens }] };
}

/**
 * Goes through every request that this history has been, and moves the cut wherever that request did. Only
 * allowances enter the sums, never a packet's real size, so no earlier packet has to be written.
 */
function replay(task: Task, trigger: number): Plan {
  const { history, scale, limits } = task;
  const preamble = roundUp(task.preambleTokens, Math.min(COARSEST_GRAIN, Math.ceil(limits.budget / 16)));
  const { room, allowance } = shareOut(limits, preamble);
  const steps = stepsOf(task);
  const crossings: Crossing[] = [];
  let failure: Failure | undefined;

  for (const end of requestEnds(history)) {
    steps.walkTo(end);
    const last = crossings.at(-1);
    const rewritten = last ? PACKET_OVERHEAD + last.packetTokens + last.keptTokens : 0;
    const size = preamble + rewritten + scale.weigh(last?.at ?? history.leading, end);
    const earliestCut = last?.cut ?? 0;
    // A result can arrive after its call was cut. Then the cut has to pass the result too.
    if (size <= trigger && steps.oldestAnswered >= earliestCut) continue;

    const choice = chooseCut({ history, scale, steps, room, allowance, earliestCut });
    if ("neededRoom" in choice) {
      failure = failureOf(limits, room, choice.neededRoom);
      continue;
    }
    crossings.push(choice);
    failure = undefined;
    steps.oldestAnswered = Number.POSITIVE_INFINITY;
  }
  return { crossings, failure };
}

/** The model was called before each of its turns, and is about to be called again. */
function requestEnds({ messages, leading }: History): number[] {
  const ends: number[] = [];
  for (let index = leading + 1; index < messages.length; index++)
    if (messages[index]?.role === "assistant" && messages[index - 1]?.role !== "assistant") ends.push(index);
  ends.push(messages.length);
  return ends;
}

function shareOut({ budget, packetBudget }: Limits, preambleTokens: number): { room: number; allowance: number } {
  const room = budget - preambleTokens - PACKET_OVERHEAD;
  const wanted = packetBudget ?? Math.min(LARGEST_DEFAULT_PACKET, Math.floor(room / 2));
  return { room, allowance: Math.max(SMALLEST_PACKET, Math.min(wanted, room)) };
}

function failureOf({ budget }: Limits, room: number, neededRoom: number): Failure {
  const cause = room < SMALLEST_PACKET ? "system-and-tools" : "newest-step";
  return { cause, neededTokens: budget - room + neededRoom };
}

function stepsOf({ history, scale, recallTool }: Task): Steps {
  return new Steps(history, (index) => scale.cost(index).lean, recallTool);
}

/** Hosts put a date or a billing line in the system prompt. That mustn't move a cut made long ago. */
function roundUp(tokens: number, grain: number): number {
  return Math.ceil(tokens / Math.max(1, grain)) * grain;
}
