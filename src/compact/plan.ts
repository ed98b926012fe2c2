import { PACKET_OVERHEAD } from "./cost.ts";
import { type Crossing, chooseCut, SMALLEST_PACKET } from "./cut.ts";
import type { History } from "./history.ts";
import type { Limits } from "./limits.ts";
import type { Scale } from "./scale.ts";
import { Steps } from "./steps.ts";

const LARGEST_DEFAULT_PACKET = 8000;
const COARSEST_GRAIN = 2048;
/** Of what a large system prompt and tools leave below the trigger, the packet and the kept steps get this much. */
const LEAST_FREE_SHARE = 1 / 3;

export interface Failure {
  readonly cause: "system-and-tools" | "newest-step";
  /** What the smallest valid rewrite takes. */
  readonly neededTokens: number;
}

export interface Plan {
  /** Every move of the cut, oldest first. The last is the one in force. */
  readonly crossings: readonly Crossing[];
  /** What the newest move was held to. */
  readonly budget: number;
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
  if (scale.weigh(history.leading, end, 0, available) <= available) return { crossings: [], budget: limits.budget };

  const steps = stepsOf(task);
  steps.walkTo(end);
  const { budget, room, choice } = cutWithin(task, steps, preambleTokens, 0);
  const left = budget - preambleTokens;
  if (scale.weigh(history.leading, end, 0, left) <= left) return { crossings: [], budget };
  if ("cause" in choice) return { crossings: [], budget, failure: choice };
  // No later request has to extend this one, so what the kept steps leave unused goes to the packet.
  const packetTokens = limits.packetBudget === undefined ? room - choice.keptTokens : choice.packetTokens;
  return { crossings: [{ ...choice, packetTokens }], budget };
}

/** A budget that the caller didn't choose grows, up to `limits.mostBudget`, rather than leave a request too large. */
function cutWithin(
  { history, scale, limits }: Task,
  steps: Steps,
  preamble: number,
  earliestCut: number,
): { budget: number; room: number; choice: Crossing | Failure } {
  const roomy = preamble + Math.floor((limits.mostBudget - preamble) * LEAST_FREE_SHARE);
  let budget = Math.max(limits.budget, Math.min(roomy, limits.mostBudget));
  for (;;) {
    const room = budget - preamble - PACKET_OVERHEAD;
    const wanted = limits.packetBudget ?? Math.min(LARGEST_DEFAULT_PACKET, Math.floor(room / 2));
    const allowance = Math.max(SMALLEST_PACKET, Math.min(wanted, room));
    const choice = chooseCut({ history, scale, steps, room, allowance, earliestCut });
    if ("cut" in choice) return { budget, room, choice };
    const neededTokens = budget - room + choice.neededRoom;
    const cause = room < SMALLEST_PACKET ? "system-and-tools" : "newest-step";
    if (budget >= limits.mostBudget) return { budget, room, choice: { cause, neededTokens } };
    budget = Math.min(limits.mostBudget, Math.max(budget, neededTokens) + allowance);
  }
}

/**
 * Goes through every request that this history has been, and moves the cut wherever that request did. Only
 * allowances enter the sums, never a packet's real size, so no earlier packet has to be written.
 */
function replay(task: Task, trigger: number): Plan {
  const { history, scale, limits } = task;
  const preamble = roundUp(task.preambleTokens, Math.min(COARSEST_GRAIN, Math.ceil(limits.budget / 16)));
  const steps = stepsOf(task);
  const crossings: Crossing[] = [];
  let failure: Failure | undefined;
  let { budget } = limits;

  for (const end of requestEnds(history)) {
    steps.walkTo(end);
    const last = crossings.at(-1);
    const rewritten = last ? PACKET_OVERHEAD + last.packetTokens + last.keptTokens : 0;
    const size = preamble + rewritten + scale.weigh(last?.at ?? history.leading, end);
    const earliestCut = last?.cut ?? 0;
    // A result can arrive after its call was cut. Then the cut has to pass the result too.
    if (size <= trigger && steps.oldestAnswered >= earliestCut) continue;

    const { choice, budget: used } = cutWithin(task, steps, preamble, earliestCut);
    budget = used;
    if ("cause" in choice) {
      failure = choice;
      continue;
    }
    crossings.push(choice);
    failure = undefined;
    steps.oldestAnswered = Number.POSITIVE_INFINITY;
  }
  return { crossings, budget, failure };
}

/** The model was called before each of its turns, and is about to be called again. */
function requestEnds({ messages, leading }: History): number[] {
  const ends: number[] = [];
  for (let index = leading + 1; index < messages.length; index++)
    if (messages[index]?.role === "assistant" && messages[index - 1]?.role !== "assistant") ends.push(index);
  ends.push(messages.length);
  return ends;
}

function stepsOf({ history, scale, recallTool }: Task): Steps {
  return new Steps(history, (index) => scale.cost(index).lean, recallTool);
}

/** Hosts put a date or a billing line in the system prompt. That mustn't move a cut made long ago. */
function roundUp(tokens: number, grain: number): number {
  return Math.ceil(tokens / Math.max(1, grain)) * grain;
}
