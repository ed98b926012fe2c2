import { createRequire } from "node:module";
import { setImmediate } from "node:timers/promises";
import { type ResourceLimits, Worker } from "node:worker_threads";
import type { Schedule } from "../instance.ts";
import type { Prepare } from "../job.ts";
import type { Memo } from "../memo.ts";
import { likelySizeOf } from "../payload.ts";
import { TooHeavy } from "../weight.ts";
import { keepHeapSmall, letYoungHeapGrow } from "./v8-flags.ts";

/** From cold, a request of this size holds the thread for about a tenth of a second. */
const LARGE_BYTES = 2 * 2 ** 20;
/** Enough for several cached conversations, which are quickest to compare just as they have arrived. */
const TURN_MS = 5;
/** The second thread's memory is given back after so long without work. */
const IDLE_MS = 10 * 60_000;
/** A quarter of V8's own on most machines, which would be filled at once and make the work no quicker. */
const THREAD_LIMITS: ResourceLimits = { maxYoungGenerationSizeMb: 12 };

/**
 * Upstream may have closed an idle connection while the thread was busy, and the request would be sent into it. The
 * first turn of the loop may have polled already.
 */
async function hearSockets(): Promise<void> {
  await setImmediate();
  await setImmediate();
}

/** One job at a time. Once they have had their turn, the thread moves the streams that wait. */
function inTurns(prepare: Prepare): Prepare {
  let last: Promise<unknown> = Promise.resolve();
  let unfinished = 0;
  let turnBegan = 0;
  async function giveWayIfDue(): Promise<void> {
    if (performance.now() - turnBegan > TURN_MS) {
      await setImmediate();
      turnBegan = performance.now();
    }
    unfinished--;
  }
  return (job, signal) => {
    if (unfinished++ === 0) turnBegan = performance.now();
    const result = last.then(async () => {
      signal?.throwIfAborted();
      const began = performance.now();
      const prepared = await prepare(job);
      if (performance.now() - began > TURN_MS) await hearSockets();
      return prepared;
    });
    last = result.then(giveWayIfDue, giveWayIfDue);
    return result;
  };
}

/** A thread that runs out of memory ends alone, and its request goes on as it came. */
function inThread(workerData: object, memo: Memo): Prepare {
  let worker: Worker | undefined;
  let idleTimer: NodeJS.Timeout | undefined;
  function stop(): void {
    void worker?.terminate();
    worker = undefined;
    memo.share(false);
  }
  return (job) =>
    new Promise((resolve) => {
      clearTimeout(idleTimer);
      memo.share(true);
      worker ??= new Worker(createRequire(import.meta.url).resolve("#gateway-thread"), {
        workerData,
        resourceLimits: THREAD_LIMITS,
      });
      worker.removeAllListeners("error").once("error", () => {
        stop();
        resolve({ payload: job.original, report: { status: "failed", reason: "internal-error" } });
      });
      worker.once("message", (result) => {
        idleTimer = setTimeout(stop, IDLE_MS).unref();
        resolve("report" in result ? { ...result, payload: result.payload ?? job.original } : result);
      });
      worker.unref();
      // A copy goes, so that the original outlives a thread that fails.
      const bytes = job.original.bytes.slice();
      worker.postMessage({ ...job, original: { ...job.original, bytes } }, [bytes.buffer]);
    });
}

/** Keeps one request's work from stalling the streams of others. A tokenizer of the user's can't cross to a thread. */
export const onNode: Schedule = (prepare, memo, options) => {
  if (options.tokenizer) return inTurns(prepare);
  const here = inTurns((job) => prepare({ mostWeight: LARGE_BYTES, ...job }));
  const threaded = inThread(options, memo);
  const there = inTurns((job) => {
    letYoungHeapGrow();
    return threaded(job).finally(keepHeapSmall);
  });
  return (job, signal) =>
    likelySizeOf(job.original) > LARGE_BYTES
      ? there(job, signal)
      : here(job, signal).catch((error) => (error instanceof TooHeavy ? there(job, signal) : Promise.reject(error)));
};
