import { Trait } from "../bindings/engine.ts";
import { binds, LISTS_OPTIONS } from "../cues.ts";
import { has, type LedgerEvent, textOf } from "../ledger/event.ts";
import { lastWordsOf } from "../ledger/goal.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Origin } from "../ledger/origin.ts";
import { cell } from "../ledger/scan.ts";
import { type Turn, wasActedOn } from "../ledger/turns.ts";
import type { Form } from "../ledger/voice/form.ts";
import type { Utterance } from "../ledger/voice/utterances.ts";
import type { Span } from "../span.ts";
import type { Computed, Statement, Subject } from "./candidate.ts";
import { Column, type FeatureName } from "./features.ts";
import { Topics } from "./topics.ts";
import { hashWords } from "./words.ts";

const MOST_NAMES = 3;
const EIGHTHS = 8;
/** In characters, about a sentence. */
const SENTENCE = 100;
const OPENING = 700;

/** Any other form is `injected`. */
const VOICES: Readonly<Partial<Record<Form, FeatureName>>> = {
  typed: "typed",
  correction: "typed",
  answer: "typed",
  command: "typed",
  relayed: "typed",
  paste: "pasted",
  reply: "reply",
  asked: "reply",
  narration: "narration",
  plan: "plan",
  skill: "skill",
  written: "written",
  report: "report",
  event: "report",
  summary: "summary",
};

/** 0, 1, 2 for 2 to 3, 3 for 4 to 7, and so on. */
function doublings(count: number): number {
  return 32 - Math.clz32(count);
}

function listsOptions(event: LedgerEvent): boolean {
  return LISTS_OPTIONS.test(textOf(event));
}

function isOffered(event: LedgerEvent): boolean {
  const parent = event.dependsOn[0];
  return parent?.kind === "question" || listsOptions(event) || (parent !== undefined && listsOptions(parent));
}

/** Turns the candidates of one history into rows of features. */
export class Measurer {
  readonly #ledger: Ledger;
  readonly #topics: Topics;
  readonly #lastWords: ReadonlySet<Utterance | undefined>;
  /** All that the user typed or pasted in one part. */
  readonly #messages = new Map<Origin, Span>();
  readonly #actedOn: readonly boolean[];

  constructor(ledger: Ledger) {
    const { turns } = ledger;
    this.#ledger = ledger;
    this.#topics = new Topics(ledger);
    this.#lastWords = new Set([lastWordsOf(turns.at(-1) as Turn), turns.findLast(({ reply }) => reply)?.reply]);
    for (const { origin, start, end } of turns.flatMap(({ request }) => request)) {
      this.#messages.set(origin, { start: this.#messages.get(origin)?.start ?? start, end });
    }
    this.#actedOn = turns.map(wasActedOn);
  }

  /** Fills in a row, and returns the subject's words. */
  measure(subject: Subject, text: string, row: Uint8Array): number[] {
    const isSaid = "event" in subject;
    const words = this.#topics.wordsOf(isSaid ? subject.event : undefined) ?? hashWords(text);
    const { later, first, atHand } = this.#topics.echoOf(words, isSaid ? subject.utterance : undefined);
    row[Column.base] = 1;
    row[Column.length] = doublings(text.length >> 4);
    row[Column.place] = doublings(subject.place ?? 0);
    row[Column.echoed] = later * EIGHTHS;
    row[Column.atHand] = atHand * EIGHTHS;
    if (isSaid) {
      row[Column.fresh] = first * EIGHTHS;
      row[Column.emphasis] = +text.includes("**");
      this.#measureSetting(subject, row);
      this.#measureShape(subject, row);
    } else measureComputed(subject, row);
    return words;
  }

  #measureSetting({ event, utterance, place, turn }: Statement, row: Uint8Array): void {
    const { turns, lastStep, goal } = this.#ledger;
    const { form, statements, carried } = utterance;
    const voice = VOICES[form] ?? "injected";
    row[Column[voice]] = 1;
    // What the user typed and what the project lays down hold however long ago they were said.
    if (voice !== "typed" && form !== "instructions") {
      row[Column.saidTurnsAgo] = doublings(turns.length - 1 - turn);
      row[Column.saidAge] = doublings((lastStep - event.origin.step) >> 1);
    }
    // A message that pastes divide is still one message.
    const message =
      carried || event.origin.part.type !== "text" ? utterance : (this.#messages.get(event.origin) ?? utterance);
    const offset = event.start - message.start;
    row[Column.opening] = +(turn === 1 && offset < OPENING && (voice === "typed" || voice === "plan"));
    row[Column.sinceGoal] = +(turn >= goal);
    row[Column.lastWords] = +this.#lastWords.has(utterance);
    row[Column.opensMessage] = +(offset === 0 || (place === 0 && voice !== "typed"));
    row[Column.closesMessage] = +(place === statements.length - 1 && utterance.end === message.end);
    if (voice === "typed") row[Column.place] = doublings(offset / SENTENCE);
    row[Column.messageLength] = doublings((message.end - message.start) / SENTENCE);
    row[Column.actedOn] = +(voice === "typed" ? this.#actedOn[turn] === true : turns[turn]?.changedFiles === true);
    row[Column.unreported] = +(form === "narration" && !turns[turn]?.reply);
  }

  #measureShape({ event }: Statement, row: Uint8Array): void {
    const { kind, line, speaker } = event;
    row[Column.listItem] = +has(event, Trait.listItem);
    row[Column.code] = +has(event, Trait.code);
    row[Column.tableRow] = +has(event, Trait.tableRow);
    row[Column.leadIn] = +has(event, Trait.leadIn | Trait.heading);
    row[Column.question] = +(kind === "question" || has(event, Trait.question));
    const isBinding = speaker === "user" ? kind === "constraint" : has(event, Trait.ruleCue) && binds(textOf(event));
    row[Column.ruleCue] = +has(event, Trait.ruleCue) + +isBinding;
    row[Column.reasonCue] = +has(event, Trait.reasonCue | Trait.findingCue | Trait.decisionCue);
    row[Column.offered] = +(speaker === "agent" && isOffered(event));
    const { firstMention } = this.#ledger.scan.lines;
    if (line >= 0) row[Column.names] = Math.min(cell(firstMention, line + 1) - cell(firstMention, line), MOST_NAMES);
  }
}

function measureComputed({ kind, age, unresolved, minor, times = 1 }: Computed, row: Uint8Array): void {
  const isStep = kind === "step" || kind === "editLine" || kind === "output";
  row[Column[kind]] = 1;
  row[Column.unresolved] = unresolved ? 1 : 0;
  row[Column.minor] = minor ? 1 : 0;
  row[Column.times] = doublings(Math.max(0, times - 1));
  row[isStep ? Column.stepAge : Column.computedAge] = doublings(age >> 1);
}
