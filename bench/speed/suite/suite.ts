// All that runs inside a runtime. It is bundled for each, so nothing in this folder imports from `node:`.
import type { Library } from "./caches.ts";
import { raceCold, raceMove, raceWarm, SETTLED_ROUNDS } from "./compact.ts";
import type { Conversation } from "./conversation.ts";
import { raceCount } from "./count.ts";
import { passagesOf } from "./passages.ts";
import type { Clock, Times } from "./race.ts";
import { raceScan } from "./scan.ts";

export type SuiteTimes = Record<"cold" | "warm" | "move" | "scan" | "countCold", Times>;

export function runCold(library: Library, body: string, clock: Clock): Promise<Times> {
  return raceCold(library, JSON.parse(body), clock);
}

export function runSettled(library: Library, body: string, clock: Clock): Promise<Times> {
  return raceCold(library, JSON.parse(body), clock, SETTLED_ROUNDS);
}

export async function runSuite(library: Library, body: string, clock: Clock): Promise<SuiteTimes> {
  const conversation: Conversation = JSON.parse(body);
  const passages = passagesOf(conversation);
  const cold = await raceCold(library, conversation, clock);
  const warm = await raceWarm(library, conversation, clock);
  const move = await raceMove(library, conversation, clock);
  const scan = await raceScan(passages, clock);
  const countCold = await raceCount(library, passages, clock);
  return { cold, warm, move, scan, countCold };
}
