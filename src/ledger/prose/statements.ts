import { Trait } from "../../bindings/engine.ts";
import {
  ANNOUNCES,
  ASKS,
  ASKS_THEN_REMARKS,
  binds,
  CHOOSES,
  GIVES_REASON,
  GIVES_UP,
  LASTS,
  muses,
  OFFERS,
  PASSES,
  POLITELY,
  RETRACTS,
} from "../../cues.ts";
import { afterLineNumber, type Span, trimmed } from "../../span.ts";
import { createEvent, type EventKind, has, type LedgerEvent, textOf } from "../event.ts";
import { cell, type HistoryScan } from "../scan.ts";
import { type Form, SPEAKER_OF } from "../voice/form.ts";
import type { Utterance } from "../voice/utterances.ts";
import { chunksOf, sentencesOf } from "./sentences.ts";

/** A shorter line is one thought, even where it has two sentences. */
const SPLIT_ABOVE = 220;
const DOCUMENT_MARGIN = 1500;
const CORRECTION_LENGTH = 2;
const BRIEF_ANNOUNCEMENT = 45;
const WRAP_WIDTH = { least: 50, most: 125 };
const NEW_BLOCK = Trait.opensParagraph | Trait.heading | Trait.listItem | Trait.tableRow | Trait.fence;
/** A choice that the agent only quotes is not its own. */
const QUOTATION = /["“][^"”]{24,}(?:["”]|$)/g;
/** Rules, brackets, and the number of an empty line. */
const WORDLESS = /^[\s\-=*_|:#`─━│┌┐└┘├┤{}()[\];,]*$|^.{0,16}[─━]{12}|^\d{1,6}[:→]$/;
const BARE_TAG = /^<\/?[a-z][\w -]{0,40}>(?:[^\s<]{0,300}<\/[\w-]{1,40}>)?$/;
const GOES_ON = /[\p{Ll}(`]/u;
const LINE_OPENING = Trait.opensParagraph | Trait.heading | Trait.listItem | Trait.indented;

function userKind(text: string, event: LedgerEvent, form: Form): EventKind {
  if (form === "answer") return "answer";
  if (POLITELY.test(text) && binds(text)) return "constraint";
  if (form === "command" || has(event, Trait.question)) return "request";
  if (binds(text)) return "constraint";
  if (CHOOSES.test(text)) return "decision";
  const advises = has(event, Trait.ruleCue) && !muses(text);
  return form === "correction" || RETRACTS.test(text) || advises ? "constraint" : "request";
}

function agentKind(text: string, event: LedgerEvent, form: Form): EventKind {
  if (form === "plan") return "plan";
  if (has(event, Trait.code)) return "finding";
  if (form === "asked" || has(event, Trait.question) || OFFERS.test(text)) return "question";
  if (form === "reply" && !has(event, Trait.listItem) && ASKS_THEN_REMARKS.test(text)) return "question";
  const own = text.replace(QUOTATION, "");
  const reasoned = has(event, Trait.reasonCue) && GIVES_REASON.test(own);
  if (CHOOSES.test(own) || (reasoned && (has(event, Trait.decisionCue) || GIVES_UP.test(own)))) return "decision";
  if (form !== "narration" || reasoned) return "finding";
  return ANNOUNCES.test(text) ? "narration" : "finding";
}

function kindOf(text: string, event: LedgerEvent, form: Form): EventKind {
  if (event.speaker === "user") return userKind(text, event, form);
  if (event.speaker === "agent") return agentKind(text, event, form);
  if (event.speaker === "summary") return "summary-line";
  return event.speaker === "injected" || event.speaker === "system" ? "injected" : "tool-output";
}

function piecesOf({ origin: { text }, form }: Utterance, line: Span, traits: number): Span[] {
  if (traits & (Trait.code | Trait.tableRow) || form === "paste" || form === "notice") return chunksOf(text, line);
  if (form === "summary") return sentencesOf(text, line, true);
  if (line.end - line.start > SPLIT_ABOVE) return sentencesOf(text, line, false);
  if (form !== "narration") return [line];
  // "Found the cause. Let me fix it:" is a finding and an announcement.
  const sentences = sentencesOf(text, line, false);
  const announcement = sentences.findIndex(({ start, end }, at) => at > 0 && ANNOUNCES.test(text.slice(start, end)));
  if (announcement < 0) return [line];
  return [
    { start: line.start, end: (sentences[announcement - 1] as Span).end },
    { start: (sentences[announcement] as Span).start, end: line.end },
  ];
}

/** A long brief has rules by the dozen. They rank high, but protecting them all would leave room for nothing else. */
function isDeepInDocument({ origin, start }: LedgerEvent): boolean {
  return start > DOCUMENT_MARGIN && origin.text.length - start > DOCUMENT_MARGIN;
}

function addStatement(utterance: Utterance, span: Span, line: number, traits: number): void {
  const event = createEvent(utterance.origin, span, "narration", SPEAKER_OF[utterance.form]);
  const text = textOf(event);
  if (event.speaker !== "user" && WORDLESS.test(text)) return;
  if (event.speaker !== "user" && event.speaker !== "paste" && !(traits & Trait.code) && BARE_TAG.test(text)) return;
  event.line = line;
  event.traits = ASKS.test(text.slice(-6)) ? traits | Trait.question : traits & ~Trait.question;
  event.kind = kindOf(text, event, utterance.form);
  // A correction makes its point first. What follows is often pasted.
  const opensCorrection = utterance.form === "correction" && utterance.statements.length < CORRECTION_LENGTH;
  event.mustPreserve =
    event.kind === "constraint" &&
    (opensCorrection || binds(text)) &&
    (LASTS.test(text) || !PASSES.test(text)) &&
    (utterance.carried !== undefined || !isDeepInDocument(event));
  utterance.statements.push(event);
}

/** Plans, instructions and commit messages are often wrapped at a fixed width, in mid-sentence. */
function isWrapped(text: string, line: Span, next: Span, traits: number): boolean {
  const length = line.end - line.start;
  if (length < WRAP_WIDTH.least || length > WRAP_WIDTH.most || traits & (NEW_BLOCK | Trait.code)) return false;
  const ending = text.charAt(line.end - 1);
  return ending === "," || (!".!?:;|".includes(ending) && GOES_ON.test(text.charAt(next.start)));
}

/** In any language, a few last words before a call announce it. */
function markAnnouncement({ form, statements }: Utterance): void {
  const last = statements.at(-1);
  if (form !== "narration" || last?.kind !== "finding" || has(last, Trait.listItem | Trait.code | Trait.tableRow))
    return;
  const isBrief = last.end - last.start < BRIEF_ANNOUNCEMENT || has(last, Trait.leadIn);
  if (isBrief && !has(last, Trait.findingCue | Trait.reasonCue)) last.kind = "narration";
}

/** Frames of a stack and rows of a log differ only in their figures, and the first stands for the rest. */
function markRepeats(statements: readonly LedgerEvent[]): void {
  const shapes = new Set<string>();
  for (const event of statements) {
    const shape = textOf(event).replace(/\d+/g, "0");
    event.standsAlone = !shapes.has(shape) || has(event, Trait.listItem);
    shapes.add(shape);
  }
}

/** Splits an utterance into typed statements, each of which can be selected by itself. */
export function readStatements(utterance: Utterance, { firstLine, lines, passageOf }: HistoryScan): void {
  const { origin, form, statements } = utterance;
  if (form === "record" || form === "note") {
    statements.push(createEvent(origin, utterance, form === "note" ? "plan" : "summary-line", SPEAKER_OF[form]));
    return;
  }
  const passage = passageOf.get(utterance) as number;
  const { text } = origin;
  const end = cell(firstLine, passage + 1);
  const spanOf = (line: number): Span => ({
    start: utterance.start + cell(lines.start, line),
    end: utterance.start + cell(lines.end, line),
  });
  for (let line = cell(firstLine, passage); line < end; line++) {
    const first = line;
    let traits = cell(lines.traits, line);
    if (traits & Trait.fence && SPEAKER_OF[form] !== "user") continue;
    const mayWrap = form !== "paste" && origin.part.type !== "result" && !(traits & (Trait.code | Trait.heading));
    while (mayWrap && line + 1 < end && isWrapped(text, spanOf(line), spanOf(line + 1), cell(lines.traits, line + 1))) {
      traits |= cell(lines.traits, ++line) & ~LINE_OPENING;
    }
    const start = origin.part.type === "result" ? afterLineNumber(text, spanOf(first)) : spanOf(first).start;
    const span = trimmed(text, start, spanOf(line).end);
    piecesOf(utterance, span, traits).forEach((piece, at, { length }) => {
      const foreign = (at > 0 ? LINE_OPENING : 0) | (at < length - 1 ? Trait.leadIn : 0);
      addStatement(utterance, piece, first, traits & ~foreign);
    });
  }
  markAnnouncement(utterance);
  if (form === "paste") markRepeats(statements);
}
