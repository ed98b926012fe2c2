import { type Span, trimmed } from "../span.ts";
import {
  addressesUser,
  BOILERPLATE,
  CLINE_TOOLS,
  MENTIONED_OUTPUT,
  MENTIONED_SOURCES,
  OUTCOMES,
  QUESTION_TOOL,
} from "./cline.ts";

/** What the user typed, without the tags that Cline puts around it. */
export interface Words extends Span {
  readonly isAnswer: boolean;
  /** Whether a tool's output could stand in the same place. */
  readonly isForgeable: boolean;
}

/** One of Cline's texts, taken apart. Some providers get all the texts of a message joined into one. */
export interface Frame {
  /** The tool whose result it is. */
  readonly tool: string | undefined;
  readonly words: readonly Words[];
  /** What follows the words with no sign that it is a tool's or the harness's. */
  readonly untagged: readonly Span[];
  /** What is left between the opening heading and words, and the closing notices. */
  readonly body: Span;
  readonly outcome: (typeof OUTCOMES)[number][0] | undefined;
}

const HEADING = /\[([a-z][a-z_]{2,40})(?: [\s\S]*?)?\] Result:(?: Done$)?/my;
const LEAD =
  "(?:The user (?:has |also )?(?:provided|denied|approved|did not submit) |You seem to be having trouble |New (?:instructions for task|message to respond) ).{0,200}\\n{1,2}";
const PREAMBLE =
  "\\[(?:TASK RESUMPTION\\]|The user has switched to )[\\s\\S]{0,2000}?\\n|<explicit_instructions[\\s\\S]*?</explicit_instructions>\\s{0,8}";
const TAG = "<(?<tag>task|feedback|answer|user_message)>";
const OPENING_WORDS = new RegExp(`(?<lead>(?:${PREAMBLE})?(?:${LEAD})?)${TAG}`, "y");
const LATER_WORDS = new RegExp(`^${LEAD}${TAG}`, "gm");
/** Roo Code's form of them in a native result. */
const JSON_WORDS =
  /\{"status":"(?:denied|approved|guidance)",(?:"message":"[^"]{0,200}",)?"feedback":"(?<words>[^"\\]*(?:\\.[^"\\]*)*)"\}/dy;
/** These stand beside a call's real result. */
const NOTHING = /^(?:\(tool did not return anything\)$|Successfully created new task\b)/;

/** Where nobody is there to ask, the harness answers in brackets or tags. */
const NO_ANSWER = new RegExp(`^[[<{]|${NOTHING.source}|${BOILERPLATE.source}`);

const MENTIONS = [...MENTIONED_SOURCES, ...MENTIONED_OUTPUT];
const MENTION = new RegExp(`^<(?:${MENTIONS.join("|")})[ >]`, "m");
/** It stops short of the first closing tag, behind which the output could pass for anything. */
const PASTED = new RegExp(`(?<=^|\\n)<(${MENTIONED_OUTPUT.join("|")})>\\n[\\s\\S]*?(?=</\\1|$)`, "g");
const CLOSING = new RegExp(`</(?:task|feedback|answer|user_message|[a-z]+_content|${MENTIONS.join("|")})>`);
const JOINED_TEXT = new RegExp(`${BOILERPLATE.source}|^\\[[a-z_]{3,41}(?: for '|\\] Result:)`, "m");

const DETAILS = "<environment_details>";
const DETAILS_END = "</environment_details>";
const PROGRESS_NOTICE = /^\t{0,8}# (?:task_progress|TODO LIST UPDATE)\s/m;
const DIRECTORY = /^# Current Work(?:ing|space) Directory \(((?:\/|[A-Za-z]:).{0,500})\) Files$/m;
const OPENING_LENGTH = 3000;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Where the account of the editor's state starts, with which Cline ends each message, or else -1. */
export function detailsAt(text: string): number {
  return text.endsWith(DETAILS_END, trimmed(text, 0, text.length).end) ? text.lastIndexOf(DETAILS) : -1;
}

/** That account within its tags. It repeats what the terminals have printed, and so can be as long as any result. */
export function detailsIn(text: string): Span | undefined {
  const start = detailsAt(text);
  return start < 0 ? undefined : trimmed(text, start + DETAILS.length, text.lastIndexOf(DETAILS_END));
}

export function directoryIn(text: string): string | undefined {
  const start = detailsAt(text);
  return start < 0 ? undefined : DIRECTORY.exec(text.slice(start))?.[1];
}

export function headingOf(text: string): string | undefined {
  return text[0] === "[" ? matchAt(HEADING, text, 0)?.[1] : undefined;
}

function withoutNotices(text: string): string {
  const details = detailsAt(text);
  if (details < 0) return text;
  const progress = text.slice(0, details).search(PROGRESS_NOTICE);
  // A notice comes after all of the user's words, and the files that they mention.
  const isLast = progress >= 0 && !CLOSING.test(text.slice(progress, details));
  return text.slice(0, isLast ? progress : details);
}

/** Files that the user mentioned follow the words, so the first closing tag counts. Cline gives it a line of its own. */
function taggedAfter(text: string, { 0: opening, index, groups }: RegExpExecArray): Span & { next: number } {
  const start = index + opening.length;
  const closing = `${text[start] === "\n" ? "\n" : ""}</${groups?.tag}>`;
  const end = text.indexOf(closing, start);
  return end < 0 ? { start, end: start, next: text.length } : { start, end, next: end + closing.length };
}

function pastedIn(text: string, start: number, end: number): Span[] {
  return Array.from(text.slice(start, end).matchAll(PASTED), ({ 0: pasted, index }) => ({
    start: start + index,
    end: start + index + pasted.length,
  }));
}

/**
 * The spans around what the user mentioned, and the output among that, up to the next of the harness's texts.
 * A file may spell its closing tag.
 */
function untaggedFrom(text: string, from: number, isJoined: boolean): Span[] {
  const opening = text.slice(from).search(MENTION);
  const closing = Math.max(...MENTIONS.map((tag) => text.lastIndexOf(`</${tag}>`)));
  const before = { start: from, end: opening < 0 ? text.length : from + opening };
  const after = { start: closing < before.end ? text.length : text.indexOf(">", closing) + 1, end: text.length };
  function upToJoined({ start, end }: Span): Span {
    const length = isJoined ? text.slice(start, end).search(JOINED_TEXT) : -1;
    return { start, end: length < 0 ? end : start + length };
  }
  const first = upToJoined(before);
  return first.end < before.end ? [first] : [first, ...pastedIn(text, before.end, after.start), upToJoined(after)];
}

function outcomeAt(text: string, at: number): Frame["outcome"] {
  const opening = text.slice(at, at + OPENING_LENGTH);
  return OUTCOMES.find(([, pattern]) => pattern.test(opening))?.[0];
}

/**
 * @param tool Set where the text is known to be this tool's result, though it may have no heading.
 * @param mayBeBare Whether a text without tags is the answer to a question. A native result may be the tool's failure.
 */
export function readFrame(source: string, tool?: string, mayBeBare = true): Frame {
  const text = withoutNotices(source);
  const words: Words[] = [];
  let outcome: Frame["outcome"];
  let start = 0;
  function addWords({ start, end }: Span, isForgeable: boolean, isAnswer = false): void {
    words.push({ ...trimmed(text, start, end), isAnswer, isForgeable });
  }

  for (;;) {
    const at = trimmed(text, start, text.length).start;
    const isOutput = tool !== undefined && !addressesUser(tool);
    const heading = matchAt(HEADING, text, at);
    // A heading may recur, but one that names another tool is part of the output.
    if (heading && (tool === undefined || tool === heading[1] || heading[1] === "use_mcp_tool")) {
      tool = heading[1];
      start = HEADING.lastIndex;
      continue;
    }
    outcome ??= outcomeAt(text, at);
    const tagged = matchAt(OPENING_WORDS, text, at);
    const [from, to] = matchAt(JSON_WORDS, text, at)?.indices?.groups?.words ?? [];
    if (from !== undefined && to !== undefined) {
      addWords({ start: from, end: to }, isOutput);
      start = JSON_WORDS.lastIndex;
    } else if (tagged && (tagged.groups?.lead || !isOutput)) {
      const span = taggedAfter(text, tagged);
      if (span.start === span.end && span.next === text.length) break;
      const { lead, tag } = tagged.groups ?? {};
      addWords(span, isOutput, tag === "answer" || (tool === QUESTION_TOOL && tag === "user_message" && !lead));
      start = span.next;
    } else break;
  }

  const isJoined = text.length < source.length;
  const isResponse = tool !== undefined && addressesUser(tool);
  const untagged = words.length > 0 && (tool === undefined || isResponse) ? untaggedFrom(text, start, isJoined) : [];
  const isBareAnswer =
    mayBeBare && tool === QUESTION_TOOL && words.length === 0 && !outcome && !NO_ANSWER.test(text.slice(start).trim());
  const answer = isBareAnswer ? untaggedFrom(text, start, isJoined) : [];
  for (const span of answer) if (text.slice(span.start, span.end).trim()) addWords(span, false, true);
  start = (untagged.at(-1) ?? answer.at(-1))?.end ?? start;

  // The user may break into a running command. Otherwise words follow other text only where texts were joined.
  let end = text.length;
  const goesOn =
    tool === undefined
      ? isJoined && (start > 0 || BOILERPLATE.test(text))
      : isJoined || isResponse || outcome === "running";
  for (let tagged = goesOn ? matchAt(LATER_WORDS, text, start) : null; tagged; ) {
    const span = taggedAfter(text, tagged);
    if (span.start < span.end) addWords(span, true);
    if (span.start < span.end) end = Math.min(end, tagged.index);
    tagged = matchAt(LATER_WORDS, text, span.next);
  }
  const body = trimmed(text, start, end);
  const isEmpty = body.start === body.end || NOTHING.test(text.slice(body.start, body.end));
  return { tool, words, untagged, body: isEmpty ? { start: body.end, end: body.end } : body, outcome };
}

/** Takes apart a native result, if it may be Cline's. */
export function nativeFrame(tool: string, text: string): Frame | undefined {
  const isHeaded = headingOf(text) === tool;
  const isClines = CLINE_TOOLS.has(tool) || isHeaded || text.startsWith("[use_mcp_tool ");
  return isClines ? readFrame(text, tool, isHeaded) : undefined;
}

/** Whether it tells what came of the call. */
export function settles({ tool, body, outcome }: Frame): boolean {
  return body.start < body.end || outcome !== undefined || addressesUser(tool ?? "");
}

/** What the user said of a call may fill its native result. The call's own then follows as text. */
export function isOnlyFeedback(frame: Frame | undefined): boolean {
  return frame !== undefined && frame.words.length > 0 && !settles(frame);
}
