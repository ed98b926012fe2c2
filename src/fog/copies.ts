import { partText } from "../transcript/pointer.ts";
import type { Message, Part } from "../transcript/transcript.ts";
import { findCheckpoints } from "./checkpoints.ts";
import type { Tally } from "./counts.ts";
import { hashOf } from "./hash.ts";
import { type PlacedSighting, tallyOf } from "./sightings.ts";

export interface Measured {
  readonly tally: Tally;
  readonly sightings: readonly PlacedSighting[];
}

/** A copy keeps the calls' ids, and another session that does the same has its own. Results would only cost time. */
function tellingTexts(part: Part): string[] {
  if (part.type === "result") return [];
  return part.type === "call" ? [part.id, partText(part)] : [partText(part)];
}

/** For each message, a hash of the history up to it. It starts afresh at a summary, since a copy may start there. */
function lineage(messages: readonly Message[]): string[] {
  let hash = "";
  return messages.map(({ role, parts }) => {
    const isSummary = parts.some((part) => part.type === "text" && part.origin === "summary");
    if (role !== "system") hash = hashOf([isSummary ? "" : hash, ...parts.flatMap(tellingTexts)]);
    return hash;
  });
}

/** The log of a resumed or forked session opens with a copy of the earlier one, which mustn't count twice. */
export class Copies {
  readonly #counted = new Set<string>();

  /** What a log shows that no earlier one did. */
  without(messages: readonly Message[], { tally, sightings }: Measured): Measured {
    const hashes = lineage(messages);
    const times = new Map<string, number>();
    const isNew = (name: string, message: number): boolean => {
      const place = `${hashes[message]} ${name}`;
      // One message may hold several reads or commands.
      const time = (times.get(place) ?? 0) + 1;
      times.set(place, time);
      const wasCounted = this.#counted.has(`${place} ${time}`);
      this.#counted.add(`${place} ${time}`);
      return !wasCounted;
    };
    const compactions = findCheckpoints(messages).filter(({ at }) => isNew("compactions", at));
    const fresh = sightings.filter(({ name, message }) => isNew(name, message));
    return { tally: tallyOf(fresh, compactions.length, tally.windowSteps), sightings: fresh };
  }
}
