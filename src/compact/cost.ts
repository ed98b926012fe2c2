import { asRecord } from "../transcript/json.ts";
import { toJson } from "../transcript/requests/content.ts";
import type { RequestMessage, RequestPart } from "../transcript/requests/format.ts";
import type { History } from "./history.ts";

export type Counter = (text: string) => number;

/** Providers frame each message and block with a few tokens of their own. */
const MESSAGE_OVERHEAD = 4;
export const PART_OVERHEAD = 2;
export const PACKET_OVERHEAD = MESSAGE_OVERHEAD + PART_OVERHEAD;

export interface MessageCost {
  readonly parts: readonly number[];
  /** What stays of the message when its bound thinking goes. */
  readonly lean: number;
  readonly boundThinking: number;
}

/** The text that is counted for a part. Arguments count as their JSON. */
export function countedText(part: RequestPart): string {
  if (part.type === "call") return part.json ?? toJson(part.input);
  return part.type === "opaque" ? "" : part.text;
}

function partCost(part: RequestPart, count: Counter): number {
  if (part.type === "opaque") return PART_OVERHEAD + part.tokens;
  const name = part.type === "call" ? count(part.name) : 0;
  return PART_OVERHEAD + name + count(countedText(part)) + (part.hiddenTokens ?? 0);
}

export function messageCost(message: RequestMessage, count: Counter): MessageCost {
  let lean = MESSAGE_OVERHEAD;
  let boundThinking = 0;
  const parts = message.parts.map((part) => {
    const tokens = partCost(part, count);
    if (part.bound) boundThinking += tokens;
    else lean += tokens;
    return tokens;
  });
  return { parts, lean, boundThinking };
}

/** What no cut can save: the leading system messages, the tools, and a schema for the answer. */
export function preambleCost({ request, messages, leading }: History, count: Counter): number {
  const { tools, functions, config, response_format, output_config, text } = asRecord(request);
  const declared = [tools, functions, asRecord(config).tools, response_format, output_config, text];
  let tokens = 0;
  for (const value of declared) if (value) tokens += count(toJson(value));
  for (const message of messages.slice(0, leading)) tokens += messageCost(message, count).lean;
  return tokens;
}
