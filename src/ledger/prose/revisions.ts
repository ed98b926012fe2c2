import { Hint } from "../../bindings/engine.ts";
import { ASSENTS, PERMITS, RECANTS, RETRACTS } from "../../cues.ts";
import { keepShape } from "../../shapes.ts";
import { has, type LedgerEvent, textOf } from "../event.ts";
import { GoAheads } from "./go-aheads.ts";
import { particular, stemsOf } from "./stems.ts";
import { complainsAgain, upholds } from "./upholds.ts";

/** Only among the last so many statements is a retraction matched with what it takes back. */
const REACH = 60;
const LONGEST_RETRACTED = 220;
/** A message such as "merged" tells of something new each time, but many of them would crowd out the requests. */
const MOST_REPORTS = 3;
const LONGEST_REPORT = 32;
/** It opens with a question, or ends in one. */
const QUESTION = /^[^.!?]*\?(?:\s|$)|\?$/;
/** Without a comma it is as likely to open a new rule. */
const BARE_NO = /^no /i;
const REPLACED = /\binstead of ([^,;]+)/i;

/** The stems by which a later statement would name this one. */
function subjectOf(event: LedgerEvent): readonly string[] {
  return event.end - event.start > LONGEST_RETRACTED ? [] : particular(stemsOf(textOf(event)));
}

function isBareReport(event: LedgerEvent): boolean {
  return event.end - event.start <= LONGEST_REPORT && event.kind !== "constraint" && !ASSENTS.test(textOf(event));
}

function recants(event: LedgerEvent): boolean {
  return has(event, Hint.recantation) && RECANTS.test(textOf(event));
}

function revise(earlier: LedgerEvent, later: LedgerEvent): void {
  earlier.dependsOn.push(later);
  earlier.revisedBy = later;
}

/** Follows what is said, and notes where later words repeat or take back earlier ones. */
export class Revisions {
  readonly #byText = new Map<string, LedgerEvent[]>();
  readonly #briefs = new Map<string, LedgerEvent>();
  readonly #typed: LedgerEvent[] = [];
  readonly #rules: LedgerEvent[] = [];
  readonly #goAheads = keepShape(new GoAheads());
  readonly #claims: LedgerEvent[] = [];
  readonly #subjects = new Map<LedgerEvent, readonly string[]>();

  /** The user's earlier words are never struck out on a guess: they are marked, and bring the later ones along. */
  noteTyped(statements: readonly LedgerEvent[]): void {
    for (const event of statements) {
      const text = textOf(event);
      const retracts = RETRACTS.test(text);
      if ((retracts || PERMITS.test(text)) && !QUESTION.test(text) && !complainsAgain(text)) {
        const revised = [
          ...(retracts ? this.#restated(this.#typed, event).filter((earlier) => this.#isNamed(earlier, text)) : []),
          ...this.#restated(this.#rules, event),
        ];
        for (const earlier of new Set(revised)) {
          if (!upholds(textOf(earlier), text)) revise(earlier, event);
        }
      }
      for (const rule of this.#goAheads.liftedBy(text)) revise(rule, event);
      // An answer, or an item of a list, means something new each time.
      if (event.dependsOn.length > 0) continue;
      const copies = [event, ...(this.#byText.get(text) ?? [])];
      const standing = statements.length === 1 && isBareReport(event) ? MOST_REPORTS : 1;
      for (const repeated of copies.splice(standing)) repeated.supersededBy = event;
      this.#byText.set(text, copies);
    }
    for (const event of statements) {
      if (event.kind !== "answer") this.#typed.push(event);
      if (event.kind !== "constraint") continue;
      this.#rules.push(event);
      this.#goAheads.noteRule(event);
    }
  }

  /** An instruction file that is read again, or a skill that is invoked again, is quoted from its newest copy. */
  noteBrief(statements: readonly LedgerEvent[]): void {
    for (const event of statements) {
      const text = textOf(event);
      const earlier = this.#briefs.get(text);
      if (earlier && earlier.origin !== event.origin) earlier.supersededBy = event;
      this.#briefs.set(text, event);
    }
  }

  noteClaims(statements: readonly LedgerEvent[]): void {
    const at = statements.findIndex(recants);
    // "I was wrong." is followed by what is right, and that has the words of the claim.
    for (const later of at < 0 ? [] : statements.slice(at, at + 2)) {
      for (const claim of this.#restated(this.#claims, later)) claim.supersededBy ??= later;
    }
    for (const event of statements) if (event.kind === "finding" || event.kind === "decision") this.#claims.push(event);
  }

  /** One shared word can point at the message before, but not at every "commit" or "push" of the conversation. */
  #isNamed(earlier: LedgerEvent, later: string): boolean {
    const subject = new Set(this.#subjects.get(earlier));
    const sharedWith = (text: string): number => new Set(stemsOf(text).filter((stem) => subject.has(stem))).size;
    // "It shows 19 instead of 26" takes back nothing but the 26.
    const replaced = REPLACED.exec(later)?.[1];
    if (replaced !== undefined && sharedWith(replaced) === 0) return false;
    const named = BARE_NO.test(later) ? sharedWith(later) : subject.size;
    return named > 1 || earlier.origin === this.#typed.at(-1)?.origin;
  }

  /** Those of the earlier statements that have half of their words in the later one. */
  #restated(earlier: readonly LedgerEvent[], later: LedgerEvent): LedgerEvent[] {
    const stems = new Set(stemsOf(textOf(later)));
    return earlier.slice(-REACH).filter((event) => {
      const own = this.#subjects.get(event) ?? subjectOf(event);
      this.#subjects.set(event, own);
      return own.length > 0 && own.filter((stem) => stems.has(stem)).length * 2 >= own.length;
    });
  }
}
