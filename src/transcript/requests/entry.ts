import type { JsonRecord } from "../json.ts";
import type { Message, Part, Transcript } from "../transcript.ts";
import type { ToolChange } from "./tool-changes.ts";

/** A block that no packet can stand for, so that a cut sends it again. */
export interface Carried {
  readonly block: JsonRecord;
  /** A newer block with this key replaces it. A change of tools holds until later ones have undone it. */
  readonly key?: string | ToolChange;
  /** Where it goes, if not in the role of its message. `first` is ahead of the packet. */
  readonly place?: "system" | "first";
}

/** What a request shows about a part beyond the neutral form. Only its cost and its rewrite depend on this. */
export type RequestPart = Part & {
  /** A call's arguments as they were sent, where the format sends them as text. */
  readonly json?: string;
  /** The estimated cost of encrypted content that the model reads and we can't. */
  readonly hiddenTokens?: number;
  /** Thinking that the provider accepts only while everything before it is unchanged. */
  readonly bound?: boolean;
  /** A result that is carried brings its call along. A call is carried until its result is cut. */
  readonly carried?: Carried;
  /** The deferred tools that a result puts into the prompt. */
  readonly loads?: readonly string[];
  /** A result that leaves its call open for more. */
  readonly running?: boolean;
  /** The id of an earlier call, or of a part that `provides` it, without which the provider refuses this one. */
  readonly needs?: string;
  readonly provides?: string;
  /** Citations count documents from the start of the request, so a cut among those makes them wrong. */
  readonly citation?: "source" | "reference";
};

export interface RequestMessage extends Message {
  readonly parts: readonly RequestPart[];
  /** It only names an item that the provider holds. */
  readonly isReference?: boolean;
}

export interface RequestTranscript extends Transcript {
  readonly messages: readonly RequestMessage[];
}

export type BlockReader = (block: JsonRecord) => RequestPart | RequestPart[];

/** Gives the text that a tool result should have, which is its own where it stays as it is. */
export type ResultRewriter = (text: string) => string;

/** Text, or a block that was carried. */
export type Content = string | JsonRecord;
