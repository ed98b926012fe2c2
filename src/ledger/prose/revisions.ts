import { Hint } from "../../bindings/engine.ts";
import { ASSENTS, FORBIDS, PERMITS, RECANTS, RETRACTS } from "../../cues.ts";
import { keepShape } from "../../shapes.ts";
import { has, type LedgerEvent, textOf } from "../event.ts";
import { GoAheads } from "./go-aheads.ts";

/** Only among the last so many statements is a retraction matched with what it takes back. */
const REACH = 60;
const LONGEST_RETRACTED = 220;
/** A message such as "merged" tells of something new each time, but many of them would crowd out the requests. */
const MOST_REPORTS = 3;
const LONGEST_REPORT = 32;
/** ASCII is tried first, since V8 calls out of a pattern for each test of a Unicode class. */
const WORD = /(?<![_.-])(?:[_.-]*(?:[a-z\d]|[\p{L}\p{N}]))+/gu;
const LETTERS = /^\p{L}+$/u;
/** It opens with a question, or ends in one. */
const QUESTION = /^[^.!?]*\?(?:\s|$)|\?$/;
/** Without a comma it is as likely to open a new rule. */
const BARE_NO = /^no /i;
const REPLACED = /\binstead of ([^,;]+)/i;
const PERSISTS = /\bstill\b/i;
/** A complaint has these cues too: "No, it still jumps instead of sliding". */
const WEAK_CUES = /^(?:no|actually|wait)\b|\b(?:instead of|any ?more|no longer)\b/gi;
/** A wish, an opening order or a second clause may replace what was asked. */
const REDIRECTS =
  /^\W*(?:use|switch|try|make|go|do|don['’]t|keep)\b|\w[,;:]| [–—-] |\b(?:and|but|so|since|because|as|while|if|let['’]s|please|should|want|need|prefer|rather)\b/i;
const CLAUSE_END = /[,;:.!"`]/;
const CLAUSE_BREAK = /[,;:.!] | (?:but|so) /;
const ANY_MORE = /\bany ?more\b/gi;
/** Enough of a word to match its other endings. */
const STEM = 5;
/** Too common to show that two statements are about the same thing. */
const FILLER = new Set(
  `a an the to of in on for and or it is are was be please let s we i you this that do not don t never always must
   make sure any anything with under from no should`.split(/\s+/),
);

/** The stems that any rule about files may have. What it protects is named by its other words. */
const GENERIC = new Set("touch modif chang edit edits alter file files folde direc dir".split(" "));

function stemsOf(text: string): string[] {
  const words = text.toLowerCase().match(WORD) ?? [];
  return words
    .filter((word) => !FILLER.has(word))
    .map((word) => (word.length > STEM && LETTERS.test(word) ? word.slice(0, STEM) : word));
}

/** The stems by which a later statement would name this one. */
function subjectOf(event: LedgerEvent): string[] {
  const all = event.end - event.start > LONGEST_RETRACTED ? [] : stemsOf(textOf(event));
  const particular = all.filter((stem) => !GENERIC.has(stem));
  return particular.length > 0 ? particular : all;
}

function isBareReport(event: LedgerEvent): boolean {
  return event.end - event.start <= LONGEST_REPORT && event.kind !== "constraint" && !ASSENTS.test(textOf(event));
}

function recants(event: LedgerEvent): boolean {
  return has(event, Hint.recantation) && RECANTS.test(textOf(event));
}

function mayTakeBack(text: string): boolean {
  return RETRACTS.test(text) || PERMITS.test(text);
}

/** Whether the words only say that a fault is still there. */
function complainsAgain(text: string): boolean {
  const rest = PERSISTS.test(text) ? text.replace(WEAK_CUES, "") : undefined;
  return rest !== undefined && !REDIRECTS.test(rest) && !mayTakeBack(rest);
}

/** Whether the later words take nothing back but by a cue that the earlier ones had too. */
function saysAgain(earlier: string, later: string): boolean {
  const [first = "", second = ""] = [earlier, later].map((text) => text.toLowerCase().replace(/[.!]$/, ""));
  if (second.endsWith(first) && !mayTakeBack(second.slice(0, -first.length))) return true;
  if (!earlier.includes("instead") || mayTakeBack(later.replaceAll("instead", ""))) return false;
  const clauses = later.split(CLAUSE_END).map((clause) => clause.trim());
  return clauses.every((clause) => !clause.includes("instead") || (clause !== "instead" && earlier.includes(clause)));
}

/** The stems of each clause, before and after any word that forbids. */
function clausesOf(text: string): { allowed: string[]; forbidden: string[] }[] {
  return text.split(CLAUSE_BREAK).map((clause) => {
    const { index = clause.length, 0: cue = "" } = FORBIDS.exec(clause) ?? {};
    return { allowed: stemsOf(clause.slice(0, index)), forbidden: stemsOf(clause.slice(index + cue.length)) };
  });
}

/** People repeat a rule with "no" or "anymore" just after it was broken. */
function forbidsAgain(earlier: string, later: string): boolean {
  const [rule, clauses] = [clausesOf(earlier), clausesOf(later)];
  const subject = new Set(rule.flatMap(({ forbidden }) => forbidden));
  if (subject.size === 0 || PERMITS.test(later.replace(ANY_MORE, ""))) return false;
  const wanted = new Set(rule.flatMap(({ allowed }) => allowed).filter((stem) => !subject.has(stem)));
  const most = (side: "allowed" | "forbidden", stems: ReadonlySet<string>): number =>
    clauses.reduce((best, clause) => Math.max(best, new Set(clause[side].filter((stem) => stems.has(stem))).size), 0);
  const repeated = most("forbidden", subject);
  return repeated * 2 >= subject.size && repeated > most("allowed", subject) && most("forbidden", wanted) === 0;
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
  readonly #subjects = new Map<LedgerEvent, string[]>();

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
          if (!saysAgain(textOf(earlier), text) && !forbidsAgain(textOf(earlier), text)) revise(earlier, event);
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
