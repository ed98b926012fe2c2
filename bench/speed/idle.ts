import { evict, type Library } from "./suite/caches.ts";
import { SETTLED_ROUNDS } from "./suite/compact.ts";
import { unseen } from "./suite/conversation.ts";
import { bodyOf, wholeJob } from "./suite/job.ts";
import { BUDGET } from "./suite/names.ts";
import { type Clock, race } from "./suite/race.ts";

/** Milliseconds for an optimised cold job after a full collection, such as Node makes when it is idle. */
export async function timeAfterCollection(library: Library, body: string, clock: Clock): Promise<number> {
  function cold(round: number): () => unknown {
    const request = bodyOf(unseen(JSON.parse(body)));
    evict(library, "wasm");
    if (round >= SETTLED_ROUNDS.warmUp) (gc as () => void)();
    return () => wholeJob(library, request, { budget: BUDGET });
  }
  return Number((await race({ cold }, SETTLED_ROUNDS, clock)).cold);
}
