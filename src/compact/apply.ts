import type { JsonRecord } from "../transcript/json.ts";
import type { RequestFormat } from "../transcript/requests/format.ts";
import type { Crossing } from "./cut.ts";
import type { History } from "./history.ts";

/** New texts for results, by message and then by the original text. */
export type Replacements = ReadonlyMap<number, ReadonlyMap<string, string>>;

/** Writes the request that a crossing describes. Entries that it doesn't touch are the input's own objects. */
export function applyCut(history: History, crossing: Crossing, packet: string, replacements: Replacements): unknown {
  const { request, format, entries, firstEntry, leading } = history;
  const start = leading - firstEntry;
  const cut = crossing.cut - firstEntry;
  const carried = entries.slice(start, cut).filter((entry) => format.outlivesCut?.(entry));
  const rewritten = entries.slice(0, start).concat(format.opening(packet, carried));

  for (const [offset, entry] of entries.slice(cut).entries()) {
    const message = crossing.cut + offset;
    const texts = replacements.get(message);
    const kept = texts ? format.withResults(entry, (text) => texts.get(text) ?? text) : entry;
    if (message < crossing.thinkingFrom) appendWithoutThinking(format, rewritten, kept);
    else rewritten.push(kept);
  }
  return format.withEntries(request, rewritten);
}

export function appendWithoutThinking(format: RequestFormat, entries: JsonRecord[], entry: JsonRecord): void {
  const left = format.withoutThinking ? format.withoutThinking(entry, entries.at(-1)) : entry;
  if (left) entries.push(left);
}
