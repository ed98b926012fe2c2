import { toJson } from "../transcript/requests/content.ts";
import type { RequestMessage, RequestPart } from "../transcript/requests/entry.ts";
import type { OpaquePart } from "../transcript/transcript.ts";

export type Counter = (text: string) => number;

/** Providers frame each message and block with a few tokens of their own. */
const MESSAGE_OVERHEAD = 4;
export const PART_OVERHEAD = 2;
/** What a text costs beside its own tokens, as a message of its own. */
export const TEXT_OVERHEAD = MESSAGE_OVERHEAD + PART_OVERHEAD;

export interface MessageCost {
  /** Who counted. */
  readonly counter: number;
  readonly parts: readonly number[];
  /** What stays of the message when its bound thinking goes. */
  readonly lean: number;
  readonly boundThinking: number;
}

export function opaqueCost({ tokens, text }: OpaquePart, count: Counter): number {
  return tokens || (text ? count(text) : 0);
}

/** Arguments count as their JSON. */
function partCost(part: RequestPart, count: Counter): number {
  if (part.type === "opaque") return PART_OVERHEAD + opaqueCost(part, count);
  const text = part.type === "call" ? count(part.name) + count(part.json ?? toJson(part.input)) : count(part.text);
  return PART_OVERHEAD + text + (part.hiddenTokens ?? 0);
}

export function messageCost(message: RequestMessage, count: Counter, counter = 0): MessageCost {
  let lean = MESSAGE_OVERHEAD;
  let boundThinking = 0;
  const parts = message.parts.map((part) => {
    const tokens = partCost(part, count);
    if (part.bound) boundThinking += tokens;
    else lean += tokens;
    return tokens;
  });
  return { counter, parts, lean, boundThinking };
}
