import type { Lessons, Prepare } from "./job.ts";
import { Memo } from "./memo.ts";
import { MemoryPool } from "./memory.ts";
import type { Log, MiddlewareOptions } from "./options.ts";
import { createPreparer } from "./prepare.ts";
import { type Settings, settle } from "./settings.ts";

/** What the requests to one gateway share. None of it is needed to serve a later request, here or elsewhere. */
export interface Instance {
  readonly settings: Settings;
  readonly prepare: Prepare;
  readonly memory: MemoryPool;
  readonly answerMemory: MemoryPool;
  readonly lessons: Lessons;
  /** Never throws. */
  readonly log: Log;
}

/** Decides when and where the work on a request is done. */
export type Schedule = (prepare: Prepare, memo: Memo, options: Omit<MiddlewareOptions, "log">) => Prepare;

export function createInstance({ log = printLine, ...options }: MiddlewareOptions, schedule?: Schedule): Instance {
  const settings = settle(options);
  const memo = new Memo(settings.cacheBytes);
  const prepare = createPreparer(settings, memo);
  return {
    settings,
    prepare: schedule?.(prepare, memo, options) ?? prepare,
    memory: new MemoryPool(settings.inFlightBytes),
    answerMemory: new MemoryPool(settings.answerBytes),
    lessons: new Map(),
    log(entry) {
      try {
        if (log) log(entry);
      } catch {
        // A broken log mustn't cost the client its answer.
      }
    },
  };
}

function printLine(entry: object): void {
  console.log(JSON.stringify(entry));
}
