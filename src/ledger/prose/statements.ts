import { Hint, type Lines, type Passage, Trait } from "../../bindings/engine.ts";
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
import { MARK_PREFIX } from "../../transcript/mark-prefix.ts";
import { createEvent, type EventKind, has, type LedgerEvent, type Speaker, textOf } from "../event.ts";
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
/** Opens the line that the gateway adds to a chat reply, and that an agent's log then keeps. */
const RECALL_MARK = `<!-- ${MARK_PREFIX}`;
const MID_SENTENCE = /[\p{Ll}(`]/u;
const LINE_OPENING = Trait.opensParagraph | Trait.heading | Trait.listItem | Trait.indented;

function userKind(text: string, event: LedgerEvent, form: Form): EventKind {
  if (form === "answer") return "answer";
  if (POLITELY.test(text) && binds(text)) return "constraint";
  if (form === "command" || has(event, Trait.question)) return "request";
  if (binds(text)) return "constraint";
  if (has(event, Hint.choice) && CHOOSES.test(text)) return "decision";
  const advises = has(event, Trait.ruleCue) && !muses(text);
  return form === "correction" || RETRACTS.test(text) || advises ? "constraint" : "request";
}

function agentKind(text: string, event: LedgerEvent, form: Form): EventKind {
  if (form === "plan") return "plan";
  if (has(event, Trait.code)) return "finding";
  if (form === "asked" || has(event, Trait.question) || OFFERS.test(text)) return "question";
  if (form === "reply" && !has(event, Trait.listItem) && ASKS_THEN_REMARKS.test(text)) return "question";
  if (has(event, Hint.choice | Trait.reasonCue)) {
    const own = text.replace(QUOTATION, "");
    const reasoned = has(event, Trait.reasonCue) && GIVES_REASON.test(own);
    if (CHOOSES.test(own) || (reasoned && (has(event, Trait.decisionCue) || GIVES_UP.test(own)))) return "decision";
    if (reasoned) return "finding";
  }
  return form === "narration" && ANNOUNCES.test(text) ? "narration" : "finding";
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
  for (let at = 1; at < sentences.length; at++) {
    const { start, end } = sentences[at] as Span;
    if (!ANNOUNCES.test(text.slice(start, end))) continue;
    return [
      { start: line.start, end: (sentences[at - 1] as Span).end },
      { start, end: line.end },
    ];
  }
  return [line];
}

/** A long brief has rules by the dozen. They rank high, but protecting them all would leave room for nothing else. */
function isDeepInDocument({ origin, start }: LedgerEvent): boolean {
  return start > DOCUMENT_MARGIN && origin.text.length - start > DOCUMENT_MARGIN;
}

function isMarkup(text: string, speaker: Speaker, traits: number): boolean {
  if (speaker === "user") return false;
  return (
    WORDLESS.test(text) || (text[0] === "<" && speaker !== "paste" && !(traits & Trait.code) && BARE_TAG.test(text))
  );
}

function isLastingRule(event: LedgerEvent, text: string, { form, statements, carried }: Utterance): boolean {
  // A correction makes its point first. What follows is often pasted.
  const opensCorrection = form === "correction" && statements.length < CORRECTION_LENGTH;
  return (
    (opensCorrection || binds(text)) &&
    (LASTS.test(text) || !PASSES.test(text)) &&
    (carried !== undefined || !isDeepInDocument(event))
  );
}

function addStatement(utterance: Utterance, speaker: Speaker, span: Span, line: number, traits: number): void {
  const text = utterance.origin.text.slice(span.start, span.end);
  if (isMarkup(text, speaker, traits)) return;
  const event = createEvent(utterance.origin, span, "narration", speaker);
  event.line = line;
  event.traits = ASKS.test(text) ? traits | Trait.question : traits & ~Trait.question;
  event.kind = kindOf(text, event, utterance.form);
  event.mustPreserve = event.kind === "constraint" && isLastingRule(event, text, utterance);
  utterance.statements.push(event);
}

/** Plans, instructions and commit messages are often wrapped at a fixed width, in mid-sentence. */
function isWrapped(text: string, { start, end, traits }: Lines, line: number): boolean {
  if (cell(traits, line + 1) & (NEW_BLOCK | Trait.code)) return false;
  const length = cell(end, line) - cell(start, line);
  if (length < WRAP_WIDTH.least || length > WRAP_WIDTH.most) return false;
  const ending = text.charAt(cell(end, line) - 1);
  return ending === "," || (!".!?:;|".includes(ending) && MID_SENTENCE.test(text.charAt(cell(start, line + 1))));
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
export function readStatements(utterance: Utterance, { firstLine, lines, passages, passageOf }: HistoryScan): void {
  const { origin, form, statements, start: offset } = utterance;
  const speaker = SPEAKER_OF[form];
  if (form === "record" || form === "note") {
    statements.push(createEvent(origin, utterance, form === "note" ? "plan" : "summary-line", speaker));
    return;
  }
  const passage = passageOf.get(utterance) as number;
  const words = (passages[passage] as Passage).text;
  const isResult = origin.part.type === "result";
  const last = cell(firstLine, passage + 1) - 1;
  for (let line = cell(firstLine, passage); line <= last; line++) {
    const first = line;
    let traits = cell(lines.traits, line);
    if (traits & Trait.fence && speaker !== "user") continue;
    const mayWrap = form !== "paste" && !isResult && !(traits & (Trait.code | Trait.heading));
    while (mayWrap && line < last && isWrapped(words, lines, line))
      traits |= cell(lines.traits, ++line) & ~LINE_OPENING;
    const start = offset + cell(lines.start, first);
    const end = offset + cell(lines.end, line);
    const span = trimmed(origin.text, isResult ? afterLineNumber(origin.text, { start, end }) : start, end);
    if (speaker === "agent" && origin.text.startsWith(RECALL_MARK, span.start)) continue;
    const pieces = piecesOf(utterance, span, traits);
    for (let at = 0; at < pieces.length; at++) {
      const foreign = (at > 0 ? LINE_OPENING : 0) | (at < pieces.length - 1 ? Trait.leadIn : 0);
      addStatement(utterance, speaker, pieces[at] as Span, first, traits & ~foreign);
    }
  }
  markAnnouncement(utterance);
  if (form === "paste") markRepeats(statements);
}
