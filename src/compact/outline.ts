import { type Standing, standingMaterial } from "../harnesses/standing.ts";
import { asRecord, asString, type JsonRecord } from "../transcript/json.ts";
import type { Carried, RequestMessage, RequestPart } from "../transcript/requests/entry.ts";
import type { RequestFormat } from "../transcript/requests/format.ts";
import type { MessageCost } from "./cost.ts";
import { holdsNote, NOTE_REQUEST } from "./note.ts";

/** What a harness answers to a second read of a file that hasn't changed. */
const UNCHANGED =
  /\b(?:unchanged|not (?:been )?(?:changed|modified)) since\b.{0,30}\bread\b|^\W?(?:(?:the|file|content|is) )*(?:unchanged|identical)\b.{0,40}\b(?:earlier|previous|prior|last) (?:tool.)?(?:read|result)\b.*$/i;
const LONGEST_UNCHANGED = 400;
const QUESTION_REACH = 200;
const STATEMENT_END = /(?:\n|[.!?]\s|[\u3002\uff01\uff1f])\s*/g;
const NONE: readonly never[] = [];

/** How a part is tied to others. */
export interface Link extends Pick<RequestPart, "needs" | "provides" | "running" | "loads"> {
  readonly part: number;
  /** The id of a call, or of the call that a result answers. */
  readonly call?: string;
  readonly answers?: string;
  readonly name?: string;
  /** The file and the lines that a call names. */
  readonly target?: string;
  /** Whether a result holds what was asked for, or says only that an earlier one does. */
  readonly content?: "own" | "earlier";
  readonly carried?: Omit<Carried, "block">;
}

/** All that planning needs of a message, without its text, so that a cache can spare the reading of it. */
export interface Outline {
  readonly format: RequestFormat;
  readonly role: RequestMessage["role"];
  readonly links: readonly Link[];
  readonly standing: readonly Omit<Standing, "call">[];
  readonly holdsResult: boolean;
  /** A result of its says only that an earlier one has the content. */
  readonly refersBack: boolean;
  /** Where it has thinking that is bound to its prefix. */
  readonly bound: "first" | "later" | undefined;
  /** It ends in a reasoning item, which stays with the item after it. */
  readonly endsInReasoning: boolean;
  /** The agent calls no tool and asks no question. */
  readonly concludes: boolean;
  readonly holdsNote: boolean;
  readonly asksForNote: boolean;
  readonly cites: boolean;
  readonly citable: boolean;
  readonly isReference: boolean;
  readonly hasCacheMark: boolean;
  /** Its lines and sentences outside calls and results. The ledger makes objects for each. */
  readonly statements: number;
  /** Counted on first use. */
  cost?: MessageCost;
}

function targetOf(input: unknown): string | undefined {
  const { file_path, filePath, path, offset, limit } = asRecord(input);
  const file = asString(file_path ?? filePath ?? path);
  return file && JSON.stringify([file, offset, limit]);
}

function statementsIn(parts: readonly RequestPart[]): number {
  let statements = 0;
  for (const part of parts) {
    const text = part.type === "text" || part.type === "opaque" ? part.text : undefined;
    while (text && STATEMENT_END.test(text)) statements++;
  }
  return statements;
}

function linkOf(content: RequestPart, part: number): Link | undefined {
  const { needs, provides, running, loads } = content;
  const carried = content.carried && { key: content.carried.key, place: content.carried.place };
  if (content.type === "call")
    return { part, call: content.id, name: content.name, target: targetOf(content.input), needs };
  if (content.type !== "result")
    return needs || provides || carried ? { part, needs, provides, loads, carried } : undefined;
  const refersBack = content.text.length < LONGEST_UNCHANGED && UNCHANGED.test(content.text);
  const holds = content.failed ? undefined : refersBack ? "earlier" : "own";
  return { part, answers: content.callId, content: holds, running, loads, carried };
}

/** @param step The messages of the step so far, the one in question last. */
export function outlineOf(format: RequestFormat, entry: JsonRecord, step: readonly RequestMessage[]): Outline {
  const message = step.at(-1) as RequestMessage;
  const { role, parts } = message;
  const last = parts.at(-1);
  const links = parts.map(linkOf).filter((link) => link !== undefined);
  const standing = standingMaterial(message, step.length - 1, step).map(({ call: _call, ...rest }) => rest);
  const isOwn = role === "assistant";
  return {
    format,
    role,
    links: links.length > 0 ? links : NONE,
    standing: standing.length > 0 ? standing : NONE,
    holdsResult: parts.some(({ type }) => type === "result"),
    refersBack: links.some(({ content }) => content === "earlier"),
    bound: parts[0]?.bound ? "first" : parts.some(({ bound }) => bound) ? "later" : undefined,
    endsInReasoning: last?.type === "thinking" && !last.bound,
    concludes: isOwn && last?.type === "text" && !/[?\uff1f]/.test(last.text.slice(-QUESTION_REACH)),
    holdsNote: isOwn && parts.some(holdsNote),
    asksForNote: !isOwn && last?.type !== "call" && last?.text?.endsWith(NOTE_REQUEST) === true,
    cites: parts.some(({ citation }) => citation === "reference"),
    citable: parts.some(({ citation }) => citation === "source"),
    statements: statementsIn(parts),
    isReference: message.isReference ?? false,
    hasCacheMark: format.cacheMark?.(entry) !== undefined,
  };
}
