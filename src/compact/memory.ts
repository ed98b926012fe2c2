import type { RequestMessage } from "../transcript/requests/format.ts";
import { countedText, type MessageCost } from "./cost.ts";
import type { History } from "./history.ts";
import type { WrittenPacket } from "./receipt.ts";

/**
 * Spares the next request of a conversation from counting its history and writing its packet again. One process
 * may serve many tenants, so a conversation is recognised by comparing all of its content, never by a hash.
 */

const MOST_CONVERSATIONS = 64;
const MOST_CHARACTERS = 16_000_000;
/** What holding a field costs beyond its text, in characters. */
const FIELD_SIZE = 16;

/** Everything in a message that can affect a count or a packet, as values that the caller can't change later. */
type Imprint = readonly (string | number | boolean | undefined)[];

export interface Recollection {
  /** From the first message after the leading ones. The caller fills in those that are missing. */
  readonly costs: (MessageCost | undefined)[];
  /** The newest packet, which stands for the first `covers` of those messages under the settings in `key`. */
  packet?: { readonly key: string; readonly covers: number; readonly written: WrittenPacket };
}

interface Conversation extends Recollection {
  readonly counter: number;
  readonly imprints: readonly Imprint[];
  readonly size: number;
}

/** Least recently used first. */
let conversations: Conversation[] = [];
/** Numbers stand in for engines and tokenizers, so that remembering doesn't keep one alive. */
const counterNumbers = new WeakMap<object, number>();
let countersSeen = 0;

/** What is known of this history from earlier calls that counted with the same `counter`. */
export function recollect({ messages, leading }: History, counter: object): Recollection {
  const number = counterNumbers.get(counter) ?? ++countersSeen;
  counterNumbers.set(counter, number);
  const imprints = messages.slice(leading).map(imprintOf);

  let closest: Conversation | undefined;
  let shared = 0;
  for (const candidate of conversations) {
    const length = candidate.counter === number ? sharedLength(candidate.imprints, imprints) : 0;
    if (length > 0 && length >= shared) [closest, shared] = [candidate, length];
  }

  const conversation: Conversation = {
    counter: number,
    // The older strings are kept, since the new ones are cheaper to collect.
    imprints: closest ? closest.imprints.slice(0, shared).concat(imprints.slice(shared)) : imprints,
    size: imprints.reduce((total, imprint) => total + sizeOf(imprint), 0),
    costs: closest?.costs.slice(0, shared) ?? [],
    packet: closest?.packet && closest.packet.covers <= shared ? closest.packet : undefined,
  };
  if (shared === closest?.imprints.length) conversations = conversations.filter((other) => other !== closest);
  remember(conversation);
  return conversation;
}

function remember(conversation: Conversation): void {
  if (conversation.size > MOST_CHARACTERS / 2) return;
  conversations.push(conversation);
  let size = conversations.reduce((total, other) => total + other.size, 0);
  while (conversations.length > MOST_CONVERSATIONS || size > MOST_CHARACTERS) size -= conversations.shift()?.size ?? 0;
}

function imprintOf({ role, compaction, parts }: RequestMessage): Imprint {
  const imprint: Imprint[number][] = [role, compaction !== undefined, compaction?.retainedAfter];
  for (const part of parts) {
    imprint.push(part.type, countedText(part));
    if (part.type === "call") imprint.push(part.id, part.name, typeof part.input);
    else if (part.type === "result") imprint.push(part.callId, part.failed);
    else if (part.type === "opaque") imprint.push(part.label, part.tokens);
    else if (part.type === "text") imprint.push(part.origin);
    else imprint.push(part.bound, part.hiddenTokens);
  }
  return imprint;
}

function sharedLength(known: readonly Imprint[], given: readonly Imprint[]): number {
  const differs = known.findIndex((imprint, index) => {
    const other = given[index];
    return other?.length !== imprint.length || imprint.some((field, at) => field !== other[at]);
  });
  return differs < 0 ? known.length : differs;
}

function sizeOf(imprint: Imprint): number {
  return imprint.reduce<number>((size, field) => size + FIELD_SIZE + (typeof field === "string" ? field.length : 0), 0);
}
