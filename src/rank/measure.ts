import { Trait, Voice } from "../bindings/engine.ts";
import { binds } from "../cues.ts";
import { has, textOf } from "../ledger/event.ts";
import { followsUp, lastWordsOf } from "../ledger/goal.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { cell } from "../ledger/scan.ts";
import type { Turn } from "../ledger/turns.ts";
import type { Form } from "../ledger/voice/form.ts";
import type { Utterance } from "../ledger/voice/utterances.ts";
import type { Computed, Statement, Subject } from "./candidate.ts";
import { Column, type FeatureName } from "./features.ts";
import { Topics } from "./topics.ts";
import { hashWords } from "./words.ts";

const MOST_NAMES = 3;
const EIGHTHS = 8;
const FIGURE = /\d/;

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
  written: "written",
  report: "report",
  summary: "summary",
};

/** 0, 1, 2 for 2 to 3, 3 for 4 to 7, and so on. */
function doublings(count: number): number {
  return 32 - Math.clz32(count);
}

/** Turns the candidates of one history into rows of features. */
export class Measurer {
  readonly #ledger: Ledger;
  readonly #topics: Topics;
  readonly #lastWords: ReadonlySet<Utterance | undefined>;
  readonly #agreed = new Set<Utterance | undefined>();
  readonly #actedOn: readonly boolean[];

  constructor(ledger: Ledger) {
    const { turns } = ledger;
    this.#ledger = ledger;
    this.#topics = new Topics(ledger);
    this.#lastWords = new Set([lastWordsOf(turns.at(-1) as Turn), turns.findLast(({ reply }) => reply)?.reply]);
    turns.forEach((turn, at) => {
      const proposing = turns[at - 1];
      if (proposing && !proposing.changedFiles && followsUp(turn)) this.#agreed.add(proposing.reply);
    });
    // An earlier packet says what came of a request in a computed line after it.
    this.#actedOn = turns.map(
      ({ actions, utterances }) => actions.length > 0 || utterances.some(({ form }) => form === "record"),
    );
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
      row[Column.figures] = +FIGURE.test(text);
      this.#measureSetting(subject, row);
      this.#measureShape(subject, row);
    } else measureComputed(subject, row);
    return words;
  }

  #measureSetting({ event, utterance, place, turn }: Statement, row: Uint8Array): void {
    const { turns, lastStep } = this.#ledger;
    const { form, statements } = utterance;
    const voice = VOICES[form] ?? "injected";
    const turnsAgo = doublings(turns.length - 1 - turn);
    row[Column[voice]] = 1;
    row[Column.answer] = +(event.kind === "answer" || form === "correction");
    row[voice === "typed" ? Column.typedTurnsAgo : Column.saidTurnsAgo] = turnsAgo;
    if (voice !== "typed") row[Column.saidAge] = doublings((lastStep - event.origin.step) >> 1);
    row[Column.opening] = +(turn === 1 && (voice === "typed" || voice === "plan"));
    row[Column.lastWords] = +this.#lastWords.has(utterance);
    row[Column.opensMessage] = +(place === 0);
    row[Column.closesMessage] = +(place === statements.length - 1);
    row[Column.messageLength] = doublings(statements.length - 1);
    row[Column.actedOn] = +(voice === "typed" ? this.#actedOn[turn] === true : turns[turn]?.changedFiles === true);
    row[Column.agreed] = +this.#agreed.has(utterance);
  }

  #measureShape({ event }: Statement, row: Uint8Array): void {
    const { kind, line, speaker } = event;
    row[Column.repeat] = +has(event, Trait.repeat);
    row[Column.listItem] = +has(event, Trait.listItem);
    row[Column.code] = +has(event, Trait.code);
    row[Column.tableRow] = +has(event, Trait.tableRow);
    row[Column.leadIn] = +has(event, Trait.leadIn | Trait.heading);
    row[Column.question] = +(kind === "question" || has(event, Trait.question));
    row[Column.announcement] = +(kind === "narration");
    const isBinding = speaker === "user" ? kind === "constraint" : has(event, Trait.ruleCue) && binds(textOf(event));
    row[Column.ruleCue] = +has(event, Trait.ruleCue) + +isBinding;
    row[Column.decisionCue] = +(kind === "decision" || has(event, Trait.decisionCue));
    row[Column.reasonCue] = +has(event, Trait.reasonCue | Trait.findingCue);
    row[Column.failureCue] = +has(event, Trait.failureCue);
    if (line < 0) return;

    const { lines, mentions, anchors } = this.#ledger.scan;
    const first = cell(lines.firstMention, line);
    const names = Math.min(cell(lines.firstMention, line + 1) - first, MOST_NAMES);
    row[Column.names] = names;
    for (let mention = first; mention < first + names; mention++) {
      if (cell(anchors.voices, cell(mentions.anchor, mention)) & (1 << Voice.call)) row[Column.usedName] = 1;
    }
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
