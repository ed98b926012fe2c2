import { clearMergeCache } from "gpt-tokenizer/encoding/o200k_base";
import type { EngineName } from "../../../src/bindings/engine.ts";
import { evict, evictAll, type Library } from "./caches.ts";
import { type Conversation, lastRequests, unseen } from "./conversation.ts";
import { bodyOf, jsonAlone, objectJob, wholeJob } from "./job.ts";
import { BUDGET, Name } from "./names.ts";
import { type Clock, type Contender, race, type Times } from "./race.ts";
import { countWithGptTokenizer, pruneJob, trimJob } from "./rivals.ts";

const COLD_ROUNDS = { warmUp: 4, timed: 9 };
/** V8 is still optimising during the rounds above, and has finished before these. */
export const SETTLED_ROUNDS = { warmUp: 40, timed: 15 };
const LOOP_REQUESTS = 60;

type Job = (conversation: Conversation) => () => unknown;

function jobs(library: Library, trigger?: number): Record<string, Job> {
  const onBody =
    (work: (body: Uint8Array) => Uint8Array): Job =>
    (conversation) => {
      const body = bodyOf(conversation);
      return () => work(body);
    };
  const on = (engine: EngineName): Job =>
    onBody((body) => wholeJob(library, body, { budget: BUDGET, trigger, engine, caller: engine }));
  return {
    [Name.json]: onBody(jsonAlone),
    [Name.wasm]: on("wasm"),
    [Name.js]: on("js"),
    [Name.objects]: onBody((body) => objectJob(library, body, { budget: BUDGET, trigger })),
    [Name.trim]: (conversation) => trimJob(conversation, countWithGptTokenizer),
    [Name.trimRoughly]: (conversation) => trimJob(conversation, (text) => Math.ceil(text.length / 4)),
    [Name.prune]: pruneJob,
  };
}

function contendersOf(
  all: Record<string, Job>,
  input: (name: string, round: number) => Conversation,
): Record<string, Contender> {
  const entries = Object.entries(all).map(([name, job]): [string, Contender] => [
    name,
    (round) => job(input(name, round)),
  ]);
  return Object.fromEntries(entries);
}

/** Each round is a new conversation that meets empty caches. */
export function raceCold(
  library: Library,
  conversation: Conversation,
  clock: Clock,
  rounds = COLD_ROUNDS,
): Promise<Times> {
  const contenders = contendersOf(jobs(library), (name) => {
    if (name === Name.wasm || name === Name.objects) evict(library, "wasm");
    if (name === Name.js) evict(library, "js");
    if (name === Name.trim) clearMergeCache();
    return unseen(conversation);
  });
  return race(contenders, rounds, clock);
}

/** Each round is the conversation's next request, one step longer than any that a cache has seen. */
export function raceWarm(library: Library, conversation: Conversation, clock: Clock): Promise<Times> {
  evictAll(library);
  const requests = lastRequests(unseen(conversation), LOOP_REQUESTS);
  const contenders = contendersOf(jobs(library, 2 * BUDGET), (_, round) => requests[round] as Conversation);
  const warmUp = Math.floor(requests.length / 4);
  return race(contenders, { warmUp, timed: requests.length - warmUp }, clock);
}

/** The costly requests of a loop: the last that moves the cut, after the one before it and in a process that missed that. */
export function raceMove(library: Library, conversation: Conversation, clock: Clock): Promise<Times> {
  const options = { budget: BUDGET, trigger: 2 * BUDGET };
  const moves = (request: Conversation): boolean => library.compactBytes(bodyOf(request), options).receipt.movedCut;
  const moving = lastRequests(conversation, conversation.messages.length).findLast(moves) ?? conversation;
  const uncached =
    (engine: EngineName): Contender =>
    () => {
      const body = bodyOf(unseen(moving));
      evict(library, engine);
      return () => wholeJob(library, body, { ...options, engine });
    };
  const contenders = {
    [Name.json]: () => {
      const body = bodyOf(moving);
      return () => jsonAlone(body);
    },
    [Name.seen]: () => {
      const [before, body] = lastRequests(unseen(moving), 2).map(bodyOf) as [Uint8Array, Uint8Array?];
      wholeJob(library, before, options);
      return () => wholeJob(library, body ?? before, options);
    },
    [Name.unseen]: uncached("wasm"),
    [Name.unseenJs]: uncached("js"),
  };
  return race(contenders, COLD_ROUNDS, clock);
}
