import { isObservation } from "../harnesses/fenced-commands.ts";
import { type Standing, standingIn } from "../harnesses/standing.ts";
import { directoryInPrompt } from "../ledger/tools/directory.ts";
import { holdsClineResult } from "../ledger/tools/text-calls.ts";
import { asRecord, asString, type JsonRecord } from "../transcript/json.ts";
import type { Carried, RequestMessage, RequestPart } from "../transcript/requests/entry.ts";
import type { RequestFormat } from "../transcript/requests/format.ts";
import type { MessageCost } from "./cost.ts";
import { holdsNote, NOTE_REQUEST } from "./note.ts";

/** What a harness answers to a second read of a file that hasn't changed. */
const UNCHANGED =
  /\b(?:unchanged|not (?:been )?(?:changed|modified)) since\b.{0,30}\bread\b|^\W?(?:(?:the|file|content|is) )*(?:unchanged|identical)\b.{0,40}\b(?:earlier|previous|prior|last) (?:tool.)?(?:read|result)\b.*$/i;
const LONGEST_UNCHANGED = 400;
const QUESTION_MARK = /[?\uff1f]/;
const QUESTION_REACH = 200;
const NONE: readonly never[] = [];

type Writable<Fields> = { -readonly [Name in keyof Fields]: Fields[Name] };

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
  /** The working directory that a system message states. */
  readonly directory: string | undefined;
  readonly holdsResult: boolean;
  /** It opens as the output of a fenced command does. */
  readonly observes: boolean;
  /** It seems to answer a call that the agent wrote into its reply. */
  readonly holdsTextResult: boolean;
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
  /** Counted on first use. */
  cost: MessageCost | undefined;
}

/** What one pass over the outlines tells of the whole history. */
export interface Survey {
  readonly hasReference: boolean;
  readonly refersBack: boolean;
  /** The first message after the leading ones that can be cited. */
  readonly firstCitable: number;
}

function targetOf(input: unknown): string | undefined {
  const { file_path, filePath, path, offset, limit, view_range, start_line, end_line, pages } = asRecord(input);
  const file = asString(file_path ?? filePath ?? path);
  if (!file) return file;
  const range = [offset, limit, view_range, start_line, end_line, pages];
  return range.every((bound) => bound === undefined) ? `:${file}` : JSON.stringify([file, range]);
}

function linkOf(content: RequestPart, part: number): Link | undefined {
  const { needs, provides, running, loads } = content;
  const carried = content.carried && { key: content.carried.key, place: content.carried.place };
  if (content.type === "call")
    return { part, call: content.id, name: content.name, target: targetOf(content.input), needs, carried };
  if (content.type !== "result")
    return needs || provides || carried ? { part, needs, provides, loads, carried } : undefined;
  const refersBack = content.text.length < LONGEST_UNCHANGED && UNCHANGED.test(content.text);
  const holds = content.failed ? undefined : refersBack ? "earlier" : "own";
  return { part, answers: content.callId, content: holds, running, loads, carried };
}

/** @param before Gives the messages of the step so far. */
export function outlineOf(
  format: RequestFormat,
  entry: JsonRecord,
  message: RequestMessage,
  before: () => readonly RequestMessage[],
): Outline {
  const { role, parts } = message;
  const last = parts.at(-1);
  const standing = standingIn(message, before);
  const isOwn = role === "assistant";
  const outline: Writable<Outline> = {
    format,
    role,
    links: NONE,
    // A slice would keep the whole message alive.
    standing: standing.length > 0 ? structuredClone(standing.map(({ call: _call, ...rest }) => rest)) : NONE,
    directory: role === "system" ? structuredClone(directoryInPrompt(message)) : undefined,
    holdsResult: false,
    observes: parts[0]?.type === "text" && isObservation(parts[0].text),
    holdsTextResult: false,
    refersBack: false,
    bound: undefined,
    endsInReasoning: last?.type === "thinking" && !last.bound,
    concludes: isOwn && last?.type === "text" && !QUESTION_MARK.test(last.text.slice(-QUESTION_REACH)),
    holdsNote: false,
    asksForNote: !isOwn && last?.type !== "call" && last?.text?.endsWith(NOTE_REQUEST) === true,
    cites: false,
    citable: false,
    isReference: message.isReference ?? false,
    hasCacheMark: format.cacheMark?.(entry) !== undefined,
    cost: undefined,
  };
  const links: Link[] = [];
  for (let at = 0; at < parts.length; at++) {
    const part = parts[at] as RequestPart;
    const { type, bound, citation } = part;
    const link = linkOf(part, at);
    if (link) links.push(link);
    if (bound) outline.bound ??= at === 0 ? "first" : "later";
    outline.holdsResult ||= type === "result";
    outline.refersBack ||= link?.content === "earlier";
    outline.holdsNote ||= isOwn && holdsNote(part);
    outline.cites ||= citation === "reference";
    outline.citable ||= citation === "source";
  }
  if (role === "user" && !outline.holdsResult)
    outline.holdsTextResult = outline.observes || holdsClineResult(message, before);
  // A copy has no spare room, and a cache keeps thousands.
  if (links.length > 0) outline.links = links.slice();
  return outline;
}
