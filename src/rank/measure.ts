import { Hint, Trait } from "../bindings/engine.ts";
import { binds, LISTS_OPTIONS } from "../cues.ts";
import { has, type LedgerEvent, textOf } from "../ledger/event.ts";
import { lastWordsOf } from "../ledger/goal.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Origin } from "../ledger/origin.ts";
import { cell } from "../ledger/scan.ts";
import type { Turn } from "../ledger/turns.ts";
import type { Form } from "../ledger/voice/form.ts";
import type { Utterance } from "../ledger/voice/utterances.ts";
import type { Span } from "../span.ts";
import type { Computed, Statement, Subject } from "./candidate.ts";
import { Column, FEATURE_NAMES, type FeatureName } from "./features.ts";
import type { Topics } from "./topics.ts";

const MOST_NAMES = 3;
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
  return has(event, Hint.options) && LISTS_OPTIONS.test(textOf(event));
}

function isOffered(event: LedgerEvent): boolean {
  const parent = event.dependsOn[0];
  return parent?.kind === "question" || listsOptions(event) || (parent !== undefined && listsOptions(parent));
}

/** What the statements of one utterance have in common. */
interface Setting {
  readonly utterance: Utterance;
  readonly turn: number;
  readonly voice: FeatureName;
  /** A message that pastes divide is still one message. */
  readonly message: Span;
}

/** Turns the subjects of one history into rows of features. */
export class Measurer {
  readonly #ledger: Ledger;
  readonly #topics: Topics;
  readonly #lastWords: ReadonlySet<Utterance | undefined>;
  /** All that the user typed or pasted in one part. */
  readonly #messages = new Map<Origin, Span>();
  readonly #row = new Uint8Array(FEATURE_NAMES.length);
  /** Of the last subject, whose features of setting are still in the row. */
  #setting: Setting | undefined;

  constructor(ledger: Ledger, topics: Topics) {
    const { turns } = ledger;
    this.#ledger = ledger;
    this.#topics = topics;
    this.#lastWords = new Set([lastWordsOf(turns.at(-1) as Turn), turns.findLast(({ reply }) => reply)?.reply]);
    for (const { origin, start, end } of turns.flatMap(({ request }) => request)) {
      this.#messages.set(origin, { start: this.#messages.get(origin)?.start ?? start, end });
    }
  }

  /**
   * The row is good until the next call.
   * @param topic The subject's row among the topics.
   */
  measure(subject: Subject, topic: number): Uint8Array {
    const text = "event" in subject ? textOf(subject.event) : subject.text;
    const row = this.#row;
    if ("event" in subject) {
      if (this.#setting?.utterance !== subject.utterance || this.#setting.turn !== subject.turn)
        this.#setting = this.#measureSetting(subject);
      measurePosition(subject, this.#setting, row);
      this.#measureShape(subject.event, text);
      row[Column.fresh] = this.#topics.first[topic] as number;
    } else {
      this.#setting = undefined;
      measureComputed(subject, row.fill(0));
    }
    row[Column.base] = 1;
    row[Column.length] = doublings(text.length >> 4);
    row[Column.echoed] = this.#topics.later[topic] as number;
    row[Column.atHand] = this.#topics.atHand[topic] as number;
    return row;
  }

  #measureSetting({ utterance, turn }: Statement): Setting {
    const { turns, lastStep, goal } = this.#ledger;
    const { form, carried, origin } = utterance;
    const row = this.#row.fill(0);
    const voice = VOICES[form] ?? "injected";
    row[Column[voice]] = 1;
    // What the user typed and what the project lays down hold however long ago they were said.
    if (voice !== "typed" && form !== "instructions") {
      row[Column.saidTurnsAgo] = doublings(turns.length - 1 - turn);
      row[Column.saidAge] = doublings((lastStep - origin.step) >> 1);
    }
    const message = carried || origin.part.type !== "text" ? utterance : (this.#messages.get(origin) ?? utterance);
    row[Column.sinceGoal] = +(turn >= goal);
    row[Column.lastWords] = +this.#lastWords.has(utterance);
    row[Column.messageLength] = doublings((message.end - message.start) / SENTENCE);
    row[Column.actedOn] = +(voice === "typed" ? turns[turn]?.wasActedOn === true : turns[turn]?.changedFiles === true);
    row[Column.unreported] = +(form === "narration" && !turns[turn]?.reply);
    return { utterance, turn, voice, message };
  }

  #measureShape(event: LedgerEvent, text: string): void {
    const { kind, line, speaker } = event;
    const { firstMention } = this.#ledger.scan.lines;
    const row = this.#row;
    const hasRuleCue = has(event, Trait.ruleCue);
    const isBinding = speaker === "user" ? kind === "constraint" : hasRuleCue && binds(text);
    row[Column.listItem] = +has(event, Trait.listItem);
    row[Column.code] = +has(event, Trait.code);
    row[Column.tableRow] = +has(event, Trait.tableRow);
    row[Column.leadIn] = +has(event, Trait.leadIn | Trait.heading);
    row[Column.question] = +(kind === "question" || has(event, Trait.question));
    row[Column.emphasis] = +text.includes("**");
    row[Column.ruleCue] = +hasRuleCue + +isBinding;
    row[Column.reasonCue] = +has(event, Trait.reasonCue | Trait.findingCue | Trait.decisionCue);
    row[Column.offered] = +(speaker === "agent" && isOffered(event));
    row[Column.names] = line < 0 ? 0 : Math.min(cell(firstMention, line + 1) - cell(firstMention, line), MOST_NAMES);
  }
}

function measurePosition(
  { event, utterance, place, turn }: Statement,
  { voice, message }: Setting,
  row: Uint8Array,
): void {
  const offset = event.start - message.start;
  row[Column.opening] = +(turn === 1 && offset < OPENING && (voice === "typed" || voice === "plan"));
  row[Column.opensMessage] = +(offset === 0 || (place === 0 && voice !== "typed"));
  row[Column.closesMessage] = +(place === utterance.statements.length - 1 && utterance.end === message.end);
  row[Column.place] = doublings(voice === "typed" ? offset / SENTENCE : place);
}

function measureComputed({ kind, age, unresolved, minor, times, place }: Computed, row: Uint8Array): void {
  const isStep = kind === "step" || kind === "editLine" || kind === "output";
  row[Column[kind]] = 1;
  row[Column.place] = doublings(place);
  row[Column.unresolved] = +unresolved;
  row[Column.minor] = +minor;
  row[Column.times] = doublings(Math.max(0, times - 1));
  row[isStep ? Column.stepAge : Column.computedAge] = doublings(age >> 1);
}
