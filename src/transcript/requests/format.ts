import { ContextLedgerError } from "../../errors.ts";
import { asArray, asNumber, asRecord, isRecord, type JsonRecord } from "../json.ts";
import type { Message, Part, RequestFormatName, Transcript } from "../transcript.ts";

/** What a request shows about a part beyond the neutral form. Only its cost and its rewrite depend on this. */
export type RequestPart = Part & {
  /** A call's arguments as they were sent, where the format sends them as text. */
  readonly json?: string;
  /** The estimated cost of encrypted content that the model reads and we can't. */
  readonly hiddenTokens?: number;
  /** Thinking that the provider accepts only while everything before it is unchanged. */
  readonly bound?: boolean;
};

export interface RequestMessage extends Message {
  readonly parts: readonly RequestPart[];
}

/** Gives the text that a tool result should have, which is its own where it stays as it is. */
export type ResultRewriter = (text: string) => string;

/** Fields as the client sent them, so of any type. */
export interface Target {
  readonly model?: unknown;
  readonly outputTokens?: unknown;
  readonly window?: unknown;
}

/** One provider's way to write a request. An entry is one element of its message array, and reads as one message. */
export interface Dialect {
  readonly name: RequestFormatName;
  /** Where a body may keep its entries, the usual key first. */
  readonly entryKeys: readonly [string, ...string[]];
  /** The system prompt that stands outside the entries. */
  readSystem(body: JsonRecord): RequestPart[];
  readEntry(entry: JsonRecord): Omit<RequestMessage, "position">;
  /** The entries that stand for all that was cut: the packet, and those that outlive the cut. */
  opening(packet: string, carried: readonly JsonRecord[]): JsonRecord[];
  withResults(entry: JsonRecord, rewrite: ResultRewriter): JsonRecord;
  /** The entry without its bound thinking, or nothing where no entry need remain after `previous`. */
  withoutThinking?(entry: JsonRecord, previous: JsonRecord | undefined): JsonRecord | undefined;
  /** Whether the entry holds something that no packet can stand for, such as a change of tools. */
  outlivesCut?(entry: JsonRecord): boolean;
  /** Whether only an assistant turn may follow the entries that outlive a cut. */
  readonly carriesBeforeAssistant?: boolean;
  /** Whether the turn in progress must open with its own thinking. */
  thinksManually?(body: JsonRecord): boolean;
  /** What the body says of the model that is to read it. */
  target(body: JsonRecord): Target;
  /** Whether part of the history lies with the provider. */
  hidesHistory?(body: JsonRecord, entries: readonly JsonRecord[]): boolean;
}

export interface RequestTranscript extends Transcript {
  readonly messages: readonly RequestMessage[];
}

export interface RequestFormat extends Dialect {
  /** Takes a body or a bare array, as do the two below. */
  read(input: unknown): RequestTranscript;
  entries(input: unknown): readonly JsonRecord[];
  withEntries(input: unknown, entries: readonly JsonRecord[]): unknown;
}

export const ROLES: ReadonlySet<unknown> = new Set([
  "system",
  "developer",
  "user",
  "assistant",
  "tool",
  "function",
  "model",
]);

export function defineFormat(dialect: Dialect): RequestFormat {
  const keyOf = (body: JsonRecord): string =>
    dialect.entryKeys.find((key) => body[key] !== undefined) ?? dialect.entryKeys[0];

  function entries(input: unknown): readonly JsonRecord[] {
    const body = asRecord(input);
    const held = Array.isArray(input) ? input : body[keyOf(body)];
    if (typeof held === "string") return [{ role: "user", content: held }];
    const list = asArray(held);
    const wrong = list.findIndex((entry) => !isRecord(entry));
    if (wrong >= 0) throw new ContextLedgerError("malformed-input", `The message at index ${wrong} is not an object`);
    return list as readonly JsonRecord[];
  }

  function read(input: unknown): RequestTranscript {
    const system = dialect.readSystem(asRecord(input));
    const messages: RequestMessage[] = system.length > 0 ? [{ role: "system", parts: system, position: {} }] : [];
    for (const [index, entry] of entries(input).entries()) {
      const { role, parts, compaction = markedCompaction(entry) } = dialect.readEntry(entry);
      const position = { index };
      if (!compaction) messages.push({ role, parts, position });
      else messages.push({ role, parts: ROLES.has(entry.role) ? parts : parts.map(asSummary), position, compaction });
    }
    return { format: dialect.name, messages, warnings: [] };
  }

  function withEntries(input: unknown, replacement: readonly JsonRecord[]): unknown {
    return isRecord(input) ? { ...input, [keyOf(input)]: replacement } : replacement;
  }

  return { ...dialect, read, entries, withEntries };
}

/** A host with no marker of its own can put `compaction: { reset: true, retain: N }` on a message. */
export function markedCompaction(entry: JsonRecord): Message["compaction"] {
  const { reset, retain } = asRecord(entry.compaction);
  return reset === true ? { retainedAfter: Math.max(0, Math.floor(asNumber(retain) ?? 0)) } : undefined;
}

/** A marker with a role of its own, or none, holds the host's words rather than the user's. */
function asSummary(part: RequestPart): RequestPart {
  return part.type === "text" ? { ...part, origin: "summary" } : part;
}
