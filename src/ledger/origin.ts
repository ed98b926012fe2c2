import type { Span } from "../span.ts";
import { partText, pointerTo } from "../transcript/pointer.ts";
import type { Message, Part } from "../transcript/transcript.ts";
import { findCallSecrets, findSecrets, maskerOf, maskSpans } from "./secrets.ts";

/** One part of the transcript and its place in time: the provenance of every event cut from it. */
export class Origin {
  readonly message: Message;
  readonly messageIndex: number;
  readonly part: Part;
  readonly partIndex: number;
  /** Counts parts from the start of the history. */
  readonly sequence: number;
  /** Counts assistant messages up to and including this one. */
  readonly step: number;
  readonly text: string;
  /** Set by the scan: the runs of lines in which no word hints at a secret. */
  unhinted: readonly Span[] | undefined;
  #pointer: string | undefined;
  #mask: ((span: Span) => string) | undefined;
  #secrets: Span[] | undefined;

  constructor(message: Message, messageIndex: number, partIndex: number, sequence: number, step: number) {
    this.message = message;
    this.messageIndex = messageIndex;
    this.part = message.parts[partIndex] as Part;
    this.partIndex = partIndex;
    this.sequence = sequence;
    this.step = step;
    this.text = partText(this.part);
  }

  /** Sorted and disjoint. Only a call's own input tells which of its arguments are secret. */
  get secrets(): readonly Span[] {
    return this.secretsWith(findSecrets);
  }

  /** The same, for a caller that may have searched this text before. */
  secretsWith(find: (text: string) => Span[]): readonly Span[] {
    const { part, text } = this;
    this.#secrets ??= part.type === "call" ? findCallSecrets(text, part.input, find(text)) : find(text);
    return this.#secrets;
  }

  /** A slice of the text with its secrets masked. */
  masked(span: Span): string {
    if (this.part.type === "call") return maskSpans(this.text, span, this.secrets);
    this.#mask ??= maskerOf(this.text, this.unhinted);
    return this.#mask(span);
  }

  /** Hashed on first use, since a packet cites few of the parts. */
  get pointer(): string {
    this.#pointer ??= pointerTo(this.text);
    return this.#pointer;
  }
}

export function originsOf(messages: readonly Message[]): Origin[] {
  const origins: Origin[] = [];
  let step = 0;
  let previous: Message | undefined;
  messages.forEach((message, messageIndex) => {
    // Some formats spread one model response over several messages.
    if (message.role === "assistant" && previous?.role !== "assistant") step++;
    previous = message;
    for (let partIndex = 0; partIndex < message.parts.length; partIndex++) {
      origins.push(new Origin(message, messageIndex, partIndex, origins.length, step));
    }
  });
  return origins;
}
