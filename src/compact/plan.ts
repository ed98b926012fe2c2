import { type Load, mayGiveWay, tokensOf } from "./carry.ts";
import { TEXT_OVERHEAD } from "./cost.ts";
import { type CutPoint, chooseCut, SMALLEST_PACKET } from "./cut.ts";
import type { History } from "./history.ts";
import type { Limits } from "./limits.ts";
import { holdsRecalled } from "./situation.ts";
import { Steps } from "./steps.ts";
import { unreadTextResults } from "./text-results.ts";
import type { TokenSums } from "./token-sums.ts";

const LARGEST_DEFAULT_PACKET = 8000;
/** Of what a large preamble leaves below the trigger, the packet and the kept steps get this much. */
const LEAST_FREE_SHARE = 1 / 3;
/** Standing material gives way, if it may, before it leaves the packet and the newest step less than this, or a quarter. */
const LEAST_FREE_TOKENS = 2000;

export interface Failure {
  readonly cause: "system-and-tools" | "newest-step";
  /** With the standing material that can't give way. */
  readonly systemAndToolsTokens: number;
  /** What the smallest valid rewrite takes. */
  readonly neededTokens: number;
}

export interface Plan {
  /** Every move of the cut, oldest first. The last is the one in force. */
  readonly cuts: readonly CutPoint[];
  /** The requests since the last move that asked for a note, by their lengths. */
  readonly noteRequests?: readonly number[];
  /** What the newest move was held to. */
  readonly budget: number;
  /** Set where this request can't be made to fit. */
  readonly failure?: Failure;
  /** What the messages cost as they came, where planning has counted them all. */
  readonly historyTokens?: number;
  /** What the messages that came after the last move cost, as they are sent. */
  readonly tokensSinceMove?: number;
}

export interface Task {
  readonly history: History;
  readonly sums: TokenSums;
  readonly limits: Limits;
  /** The cost of the system prompt and the tools. */
  readonly preambleTokens: number;
  readonly recallTool?: string;
  readonly note?: boolean;
  /** No thinking goes when the cut moves. */
  readonly keepsThinking?: boolean;
}

/** A turn that is resumed is planned for as it was begun. The provider compares the rest with what it returned. */
export function plannedLength(history: History): number {
  let end = history.length;
  while (history.fields.resumable && end > history.leading && history.outline(end - 1).role === "assistant") end--;
  return end;
}

/** One cut, for a request that stands alone. */
export function fitNow(task: Task): Plan {
  const { history, sums, limits, preambleTokens, recallTool } = task;
  const end = plannedLength(history);
  const fits = (budget: number): boolean => preambleTokens + sums.between(history.leading, end, 0, budget) <= budget;
  if (fits(limits.budget)) return { cuts: [], budget: limits.budget };

  const steps = new Steps(history, recallTool);
  steps.walkTo(history, sums, end);
  const { budget, choice } = cutWithin(task, steps, preambleTokens, 0);
  if (fits(budget)) return { cuts: [], budget };
  if ("cause" in choice) return { cuts: [], budget, failure: choice };
  // No later request has to extend this one, so what the kept steps leave unused goes to the packet.
  const unused = budget - preambleTokens - TEXT_OVERHEAD - choice.keptTokens;
  const cut = limits.packetBudget === undefined ? { ...choice, packetTokens: unused } : choice;
  return { cuts: [cut], budget, tokensSinceMove: sums.between(end, history.length) };
}

/**
 * Where room is short the kept steps give way first. Then a budget that the caller didn't choose grows, up to
 * `limits.mostBudget`. Then plans, skills and nested instruction files go, the oldest first. Root instruction files
 * never do. Last, a fresh recall is shortened.
 */
export function cutWithin(
  { history, sums, limits, preambleTokens, keepsThinking = false }: Task,
  steps: Steps,
  preamble: number,
  earliestCut: number,
): { budget: number; choice: CutPoint | Failure } {
  let load: Load = steps.carry.inForce(sums, earliestCut);
  const firm = tokensOf({ ...load, texts: load.texts.filter((text) => !mayGiveWay(text)) });
  const fixed = preamble + tokensOf(load);
  const roomy = Math.min(limits.mostBudget, fixed + Math.floor((limits.mostBudget - fixed) * LEAST_FREE_SHARE));
  const textResults = unreadTextResults(history, steps);
  let shortensRecalled = false;
  for (let budget = Math.max(limits.budget, roomy); ; ) {
    const room = budget - preamble - TEXT_OVERHEAD;
    const free = room - tokensOf(load);
    const wanted = limits.packetBudget ?? Math.min(LARGEST_DEFAULT_PACKET, Math.floor(free / 2));
    const allowance = Math.max(SMALLEST_PACKET, Math.min(wanted, free));
    const choice = chooseCut({
      history,
      sums,
      steps,
      textResults,
      load,
      room,
      allowance,
      earliestCut,
      shortensRecalled,
      keepsThinking,
    });
    const yielding = ("cut" in choice ? choice.load : load).texts.find(mayGiveWay);
    const mayGrow = budget < limits.mostBudget;
    const isCramped = yielding && free < Math.min(LEAST_FREE_TOKENS, (room - firm) / 4);
    if ("cut" in choice && !isCramped && !(mayGrow && choice.packetTokens < allowance)) return { budget, choice };

    const neededTokens = "cut" in choice ? budget : budget - room + choice.neededRoom;
    if (mayGrow)
      budget = Math.min(limits.mostBudget, Math.max(budget, neededTokens) + Math.max(allowance, LEAST_FREE_TOKENS));
    else if (yielding) load = { ...load, texts: load.texts.filter((text) => text !== yielding) };
    else if (!shortensRecalled && holdsRecalled({ history, steps })) shortensRecalled = true;
    else {
      const cause = free < SMALLEST_PACKET ? "system-and-tools" : "newest-step";
      return { budget, choice: { cause, systemAndToolsTokens: preambleTokens + firm, neededTokens } };
    }
  }
}
