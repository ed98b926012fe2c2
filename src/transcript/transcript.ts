import type { Warning } from "../errors.ts";

export type RequestFormatName =
  "anthropic" | "openai-chat" | "openai-responses" | "ai-sdk" | "gemini" | "bedrock" | "ollama";
/** A harness names the format of its own logs, so the list is open. */
export type LogFormatName =
  "claude-code" | "codex" | "opencode" | "pi" | "gemini-cli" | "trajectory" | "text" | (string & {});
export type FormatName = RequestFormatName | LogFormatName;

export interface TextPart {
  readonly type: "text";
  readonly text: string;
  /**
   * Set only where the format itself says that the role's owner didn't write this. Wrappers and templates
   * that show in the text alone are the ledger's to find, so that they are found in every format.
   */
  readonly origin?: "injected" | "summary";
  /** Set where the format says that these words of the agent's were not its last: more was to come, or it broke off. */
  readonly isInterim?: true;
}

/** Readable reasoning. The text is empty where it is encrypted or withheld. */
export interface ThinkingPart {
  readonly type: "thinking";
  readonly text: string;
}

export interface CallPart {
  readonly type: "call";
  readonly id: string;
  readonly name: string;
  /** Parsed arguments, or the raw string where the tool takes free text or the JSON is broken. */
  readonly input: unknown;
}

export interface ResultPart {
  readonly type: "result";
  /** Ids can repeat, so this names the nearest earlier call that is still open. */
  readonly callId: string;
  readonly text: string;
  /** Whether the format marks the result as failed, by a flag, a status or a non-zero exit code. */
  readonly failed: boolean;
  readonly exitCode?: number;
  /** Set where the format says so apart from the text. */
  readonly wasInterrupted?: boolean;
}

/** A picture, an attached document or an encrypted block. */
export interface OpaquePart {
  readonly type: "opaque";
  /** A document's title, which is the sender's text, or else the kind of thing that it is. */
  readonly label: string;
  /** Its cost, or 0 where it costs what its `text` does. */
  readonly tokens: number;
  readonly isDocument?: true;
  /** The content of a plain-text document, or a picture's address. */
  readonly text?: string;
  /** Stored pointers were made without this text, so it is not joined to that of a result. */
  readonly standsApart?: true;
  /** System text that the model is shown only until the next message in the user's role, so that no record may repeat it. */
  readonly isTurnScoped?: true;
}

export type Part = TextPart | ThinkingPart | CallPart | ResultPart | OpaquePart;

/** Where a message lies in the input. */
export interface Position {
  /** 0-based index in the input's message array. Absent for JSON Lines, and for a top-level system prompt. */
  readonly index?: number;
  /** 1-based line of a JSON Lines or plain-text log. */
  readonly line?: number;
}

export interface Message {
  /** Results may lie in a `user` or a `tool` message, as the format has them. Developer messages are `system`. */
  readonly role: "system" | "user" | "assistant" | "tool";
  readonly parts: readonly Part[];
  readonly position: Position;
  /**
   * The harness compacted here; a readable summary is a text part of this message. The retained tail is the
   * `retainedAfter` messages that follow it, or the `retainedBefore` messages that precede it.
   */
  readonly compaction?: { readonly retainedAfter?: number; readonly retainedBefore?: number };
  /** Set where the log says, apart from any text, that the user stopped the agent before writing this. */
  readonly followsInterruption?: true;
  /** The files that the log says, apart from any text, had changed on disk by this time. */
  readonly changedFiles?: readonly string[];
  /** The provider's count of the whole input that produced this assistant message, cached tokens included. */
  readonly usage?: { readonly inputTokens: number; readonly model?: string };
  /** The working directory and branch, where the log records them. */
  readonly directory?: string;
  readonly branch?: string;
}

/** The neutral form: the whole history in order, including what a harness has since compacted away. */
export interface Transcript {
  readonly format: FormatName;
  readonly messages: readonly Message[];
  readonly warnings: readonly Warning[];
  /** The request body or message array that this was read from. A log has none, and so can't be compacted. */
  readonly request?: unknown;
}
