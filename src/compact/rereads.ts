import type { History } from "./history.ts";

export interface Place {
  readonly message: number;
  readonly part: number;
}

/** A result that says only "unchanged, see the earlier result". Once that is cut, this one takes its text. */
export interface Reread extends Place {
  readonly original: Place;
  /** The newest earlier message that has the text, or would be given it. */
  readonly previous: number;
}

/** By message. */
export function findRereads(history: History): Map<number, Reread[]> {
  const rereads = new Map<number, Reread[]>();
  if (!history.survey.refersBack) return rereads;
  const targets = new Map<string, string>();
  const reads = new Map<string, Pick<Reread, "original" | "previous">>();
  for (let message = history.leading; message < history.length; message++) {
    for (const { part, call, name, target, answers = "", content } of history.outline(message).links) {
      if (call !== undefined) targets.set(call, target ? name + target : "");
      const file = content && targets.get(answers);
      if (!file) continue;
      const earlier = content === "earlier" ? reads.get(file) : undefined;
      if (earlier) rereads.set(message, [...(rereads.get(message) ?? []), { message, part, ...earlier }]);
      if (earlier || content === "own")
        reads.set(file, { original: earlier?.original ?? { message, part }, previous: message });
    }
  }
  return rereads;
}
