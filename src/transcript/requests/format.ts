import { ContextLedgerError } from "../../errors.ts";
import type { Span } from "../../span.ts";
import { asArray, asNumber, asRecord, isRecord, type JsonRecord } from "../json.ts";
import type { Message, RequestFormatName } from "../transcript.ts";
import { isAnswerShort } from "./answer-room.ts";
import type { Content, RequestMessage, RequestPart, RequestTranscript, ResultRewriter } from "./entry.ts";

/** A request's entries: an array, or something that parses them when they are asked for. */
export interface Entries {
  readonly length: number;
  at(index: number): JsonRecord | undefined;
  /** Where an entry lies in the body that it was parsed from. */
  spanAt?(index: number): Span | undefined;
}

/** What a body says beside its entries. The values are the client's, and so of any type. */
export interface Fields {
  readonly model?: unknown;
  readonly outputTokens?: unknown;
  /** The settings for thinking, which comes out of the output tokens. */
  readonly thinking?: readonly unknown[];
  readonly window?: unknown;
  readonly tools?: unknown;
  /** Whatever else is put into the prompt, such as a schema for the answer. */
  readonly declared?: readonly unknown[];
  /** The answer's text has to follow a schema or a grammar. */
  readonly isStructured?: boolean;
  /** The answer is structured or has to be short, or the model may not choose whether to call a tool. */
  readonly constrainsAnswer?: boolean;
  /** The turn in progress must open with its own thinking. */
  readonly thinksManually?: boolean;
  /** Part of the history lies with the provider. */
  readonly hidesHistory?: boolean;
  /** A token may tie this request to one that differs from it only in the assistant's messages at the end. */
  readonly resumable?: boolean;
}

/** The entry so many places before the one that is being read. */
export type Earlier = (distance: number) => JsonRecord | undefined;

/** One provider's way to write a request. An entry is one element of its message array, and reads as one message. */
export interface Dialect {
  readonly name: RequestFormatName;
  /** Where a body may keep its entries, the usual key first. */
  readonly entryKeys: readonly [string, ...string[]];
  /** Every type of block or item that has been decided on. Its reader says what a cut does to it. */
  readonly blocks: Readonly<Record<string, unknown>>;

  /** Whether no format later in the list writes such a body, or such an entry. */
  claimsBody?(body: JsonRecord): boolean;
  claimsEntry(entry: JsonRecord): boolean;

  readFields(body: JsonRecord): Fields;
  /** The system prompt that stands outside the entries. */
  readSystem(body: JsonRecord): RequestPart[];
  readEntry(entry: JsonRecord, earlier?: Earlier): Omit<RequestMessage, "position">;
  /** Whether the tool stays out of the prompt until a result loads it. */
  isDeferred?(tool: JsonRecord): boolean;
  /** The entry's mark for the prompt cache, in the form that `write` takes. */
  cacheMark?(entry: JsonRecord): JsonRecord | undefined;
  /** The call with this id, fit to be carried. */
  findCall?(entry: JsonRecord, id: string): JsonRecord | undefined;

  /** New entries. `developer` is given only to a format that had such an entry. */
  write(role: Message["role"] | "developer", content: readonly Content[], cacheMark?: JsonRecord): JsonRecord[];
  /** What a new assistant entry needs to be taken beside this one, which the model wrote. */
  replyFields?(reply: JsonRecord): JsonRecord | undefined;
  /** The entry with a text after it, or nothing where the text has to go into its last result. */
  append(entry: JsonRecord, text: string): JsonRecord[] | undefined;
  withResults(entry: JsonRecord, rewrite: ResultRewriter): JsonRecord;
  /** Rewrites the text files that stand apart in its results. */
  withFiles?(entry: JsonRecord, rewrite: ResultRewriter): JsonRecord;
  /** The entry without its bound thinking, or nothing where no entry need remain after `previous`. */
  withoutThinking?(entry: JsonRecord, previous: JsonRecord | undefined): JsonRecord | undefined;
  withoutCitations?(entry: JsonRecord): JsonRecord;
}

export interface RequestFormat extends Dialect {
  /** Takes a body or a bare array, as do the two below. */
  read(input: unknown): RequestTranscript;
  entries(input: unknown): readonly JsonRecord[];
  withEntries(input: unknown, entries: readonly JsonRecord[]): unknown;
  entryKey(body: JsonRecord): string;
  readMessage(entry: JsonRecord, index: number, earlier?: Earlier): RequestMessage;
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

export function notAnObject(index: number): ContextLedgerError {
  return new ContextLedgerError("malformed-input", `The message at index ${index} is not an object`);
}

export function defineFormat(dialect: Dialect): RequestFormat {
  const entryKey = (body: JsonRecord): string =>
    dialect.entryKeys.find((key) => body[key] !== undefined) ?? dialect.entryKeys[0];

  const isKnown = ({ type }: JsonRecord): boolean => typeof type === "string" && Object.hasOwn(dialect.blocks, type);

  function readFields(body: JsonRecord): Fields {
    const fields = dialect.readFields(body);
    const isConstrained = fields.isStructured || isAnswerShort(fields.outputTokens, fields.thinking ?? []);
    return isConstrained ? { ...fields, constrainsAnswer: true } : fields;
  }

  function entries(input: unknown): readonly JsonRecord[] {
    const body = asRecord(input);
    const held = Array.isArray(input) ? input : body[entryKey(body)];
    if (typeof held === "string") return [{ role: "user", content: held }];
    const list = asArray(held);
    const wrong = list.findIndex((entry) => !isRecord(entry));
    if (wrong >= 0) throw notAnObject(wrong);
    return list as readonly JsonRecord[];
  }

  function readMessage(entry: JsonRecord, index: number, earlier?: Earlier): RequestMessage {
    const { role, parts, isReference, compaction = markedCompaction(entry) } = dialect.readEntry(entry, earlier);
    const position = { index };
    if (isReference) return { role, parts, position, isReference };
    // An item of a new kind that opens the request must not make history of the system prompt behind it.
    if (index === 0 && role === "assistant" && !entry.role && !isKnown(entry) && parts[0]?.type === "opaque")
      return { role: "system", parts, position };
    if (!compaction) return { role, parts, position };
    return { role, parts: ROLES.has(entry.role) ? parts : parts.map(asSummary), position, compaction };
  }

  function read(input: unknown): RequestTranscript {
    const system = dialect.readSystem(asRecord(input));
    const messages: RequestMessage[] = system.length > 0 ? [{ role: "system", parts: system, position: {} }] : [];
    const all = entries(input);
    for (const [index, entry] of all.entries()) messages.push(readMessage(entry, index, (back) => all[index - back]));
    return { format: dialect.name, messages, warnings: [] };
  }

  function withEntries(input: unknown, replacement: readonly JsonRecord[]): unknown {
    return isRecord(input) ? { ...input, [entryKey(input)]: replacement } : replacement;
  }

  return { ...dialect, readFields, read, entries, withEntries, entryKey, readMessage };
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
