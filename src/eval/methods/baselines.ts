import type { Counter } from "../../compact/cost.ts";
import { characterBoundary } from "../../span.ts";
import { partText } from "../../transcript/pointer.ts";
import type { Message } from "../../transcript/transcript.ts";
import { renderMessages } from "./render.ts";

/** A rival is given its usual best: harnesses keep the opening request when they trim. */
const OPENING_SHARE = 0.25;
const UNMASKED_RESULTS = 3;

/** The longest `slice(length)` within the budget. */
function longest(slice: (length: number) => string, most: number, budget: number, count: Counter): string {
  let [low, high] = [0, most];
  while (low < high) {
    const middle = (low + high + 1) >>> 1;
    if (count(slice(middle)) <= budget) low = middle;
    else high = middle - 1;
  }
  return slice(low);
}

function trim([first = "", ...rest]: readonly string[], budget: number, count: Counter): string {
  const head = (length: number): string => first.slice(0, characterBoundary(first, length));
  const opening = longest(head, first.length, budget * OPENING_SHARE, count);
  let from = rest.length;
  for (let tokens = 0; from > 0 && tokens <= budget; from--) tokens += count(rest[from - 1] as string);
  const newest = (from > 0 ? rest.slice(from) : [first.slice(opening.length), ...rest]).join("\n");
  const tail = (length: number): string =>
    `${opening}\n${newest.slice(characterBoundary(newest, newest.length - length))}`;
  return longest(tail, newest.length, budget, count);
}

/** The opening request, and as much of the end as fits. */
export function keepNewest(messages: readonly Message[], budget: number, count: Counter): string {
  return trim(renderMessages(messages), budget, count);
}

/** The same, once all but the newest tool results have been replaced by a mark. */
export function maskOldResults(messages: readonly Message[], budget: number, count: Counter): string {
  const results = messages.flatMap(({ parts }) => parts.filter(({ type }) => type === "result"));
  const old = new Set(results.slice(0, -UNMASKED_RESULTS));
  return trim(
    renderMessages(messages, (part) => (old.has(part) ? "[omitted]" : partText(part))),
    budget,
    count,
  );
}
