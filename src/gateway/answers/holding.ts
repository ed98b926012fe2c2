import type { Splice } from "../dialects/dialect.ts";
import type { Frame, Split } from "./frames.ts";

/** Keeps frames back, in order and as they came, while the dialect waits. The stream's end lets all go. */
export function holding(split: Split, waits: Splice["waits"]): Split {
  if (!waits) return split;
  const held: Frame[] = [];
  return (chunk) => {
    let free = 0;
    for (const frame of split(chunk)) {
      const isFree = frame.event ? !waits(frame.event) : free === held.length;
      held.push(frame);
      if (isFree) free = held.length;
    }
    return held.splice(0, chunk ? free : held.length);
  };
}
