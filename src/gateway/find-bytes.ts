import type { Run } from "../compact/bytes/entry-list.ts";

/** Looks for one ASCII text. Where the runtime has no native search for bytes, it is Horspool's. */
function finderOf(text: string): (bytes: Uint8Array) => boolean {
  const needle = new TextEncoder().encode(text);
  if (typeof Buffer === "function")
    return ({ buffer, byteOffset, length }) => Buffer.from(buffer, byteOffset, length).includes(needle as Buffer);
  const last = needle.length - 1;
  const skips = new Uint8Array(256).fill(needle.length);
  for (const [at, byte] of needle.subarray(0, last).entries()) skips[byte] = last - at;
  return (bytes) => {
    for (let end = last; end < bytes.length; end += skips[bytes[end] as number] as number) {
      let matched = 0;
      while (matched <= last && bytes[end - matched] === needle[last - matched]) matched++;
      if (matched > last) return true;
    }
    return false;
  };
}

/** Gives the indexes of the entries that hold its text. */
export type EntryFinder = (runs: readonly Run[]) => number[];

/** For one ASCII text. A run that lacks it is not searched by later requests. */
export function entryFinderOf(text: string): EntryFinder {
  const holds = finderOf(text);
  const lacking = new WeakSet<Run>();
  return (runs) => {
    const found: number[] = [];
    let first = 0;
    for (const run of runs) {
      const { bytes, entries } = run;
      if (!lacking.has(run) && !holds(bytes)) lacking.add(run);
      if (!lacking.has(run))
        for (const [at, { start, end }] of entries.entries())
          if (holds(bytes.subarray(start, end))) found.push(first + at);
      first += entries.length;
    }
    return found;
  };
}
