import type { JsonRecord } from "../json.ts";
import type { Earlier } from "./format.ts";

// Where ids are optional, either side may lack one, and results come in the order of their calls.

/** How far back the entries of one step are looked for. */
const MOST_ENTRIES = 64;

/** A call or a result, as the client wrote it. */
export interface Named {
  readonly id?: unknown;
  readonly name?: unknown;
}

interface Sides {
  isReply(entry: JsonRecord): boolean;
  callsIn(entry: JsonRecord): readonly Named[];
  resultsIn(entry: JsonRecord): readonly Named[];
}

/** Each gives one id for each of the entry's calls or results, such that a result has its call's. */
export interface Pairing {
  callIds(entry: JsonRecord, earlier?: Earlier): unknown[];
  resultIds(entry: JsonRecord, earlier?: Earlier): unknown[];
}

/** The entries that pass the test, from `distance` back and without a gap, oldest first. */
function runFrom(distance: number, earlier: Earlier | undefined, test: (entry: JsonRecord) => boolean): JsonRecord[] {
  const run: JsonRecord[] = [];
  for (let entry = earlier?.(distance); entry && run.length < MOST_ENTRIES && test(entry); ) {
    run.push(entry);
    entry = earlier?.(distance + run.length);
  }
  return run.reverse();
}

function gather(run: readonly JsonRecord[], pick: Sides["callsIn"], last: readonly Named[]): readonly Named[] {
  return run.length === 0 ? last : ([] as Named[]).concat(...run.map(pick), last);
}

/** The first call of a tool goes by its name, as does a result whose call is out of reach. */
function idsOf(calls: readonly Named[]): unknown[] {
  let counts: Map<string, number> | undefined;
  return calls.map(({ id, name }) => {
    if (id) return id;
    const tool = typeof name === "string" ? name : "";
    if (calls.length === 1) return tool;
    counts ??= new Map();
    const count = counts.get(tool) ?? 0;
    counts.set(tool, count + 1);
    return count === 0 ? tool : `${tool}#${count}`;
  });
}

/** A result answers the call with its id, or else the first open call of the tool that it names, if any. */
function answeredIds(calls: readonly Named[], results: readonly Named[]): unknown[] {
  const ids = idsOf(calls);
  const given = new Set(calls.map(({ id }) => id || undefined));
  const taken = new Set<unknown>(results.map(({ id }) => (id && given.has(id) ? id : undefined)));
  const waiting = new Map<unknown, number[]>();
  for (let at = calls.length - 1; at >= 0; at--)
    for (const key of new Set([calls[at]?.name || undefined, undefined]))
      waiting.get(key)?.push(at) ?? waiting.set(key, [at]);
  return results.map(({ id, name }) => {
    if (id && given.has(id)) return id;
    const queue = waiting.get(name || undefined) ?? [];
    while (queue.length > 0 && taken.has(ids[queue.at(-1) as number])) queue.pop();
    const at = queue.pop();
    // Two ids that differ are those of two calls, as where a result comes steps later.
    if (at === undefined || (id && calls[at]?.id)) return id || name;
    taken.add(ids[at]);
    return ids[at];
  });
}

/** The usual case, which is worth telling from the rest for speed. */
function areInOrder(calls: readonly Named[], results: readonly Named[]): boolean {
  return results.every(({ id, name }, at) => calls[at] && calls[at].id === id && calls[at].name === name);
}

export function pairByOrder({ isReply, callsIn, resultsIn }: Sides): Pairing {
  const holdsResult = (entry: JsonRecord): boolean => !isReply(entry) && resultsIn(entry).length > 0;
  return {
    callIds(entry, earlier) {
      const own = callsIn(entry);
      if (own.every(({ id }) => id)) return own.map(({ id }) => id);
      // A client may keep each chunk of a stream as an entry.
      return idsOf(gather(runFrom(1, earlier, isReply), callsIn, own)).slice(-own.length);
    },
    resultIds(entry, earlier) {
      const own = resultsIn(entry);
      if (own.length === 0) return [];
      const before = runFrom(1, earlier, holdsResult);
      const calls = gather(runFrom(before.length + 1, earlier, isReply), callsIn, []);
      const results = gather(before, resultsIn, own);
      const ids = areInOrder(calls, results) ? idsOf(calls) : answeredIds(calls, results);
      return ids.slice(results.length - own.length, results.length);
    },
  };
}
