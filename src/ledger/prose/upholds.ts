import { FORBIDS, PERMITS, PERSISTS, RETRACTS } from "../../cues.ts";
import { particular, stemsOf } from "./stems.ts";

// Words that sound like taking something back, and leave it standing.

/** A complaint has these cues too: "No, it still jumps instead of sliding". */
const WEAK_CUES = /^(?:no|actually|wait)\b|\b(?:instead of|any ?more|no longer)\b/gi;
/** A wish, an opening order or a second clause may replace what was asked. */
const REDIRECTS =
  /^\W*(?:use|switch|try|make|go|do|don['’]t|keep)\b|\w[,;:]| [–—-] |\b(?:and|but|so|since|because|as|while|if|let['’]s|please|should|want|need|prefer|rather)\b/i;
const CLAUSE_END = /[,;:.!"`]/;
const CLAUSE_BREAK = /[,;:.!] | (?:but|so) /;
const ANY_MORE = /\bany ?more\b/gi;
const OPENING_CUE = /^(?:actually|no|wait)\b[,:.!]* /i;
/** The user points to what they said, or asks why it was not done. */
const REMINDS = /^(?:i (?:said|told you)|why (?:did|are|would) you)\b/i;
const RULED_OUT = / (?:not|instead of) .*/;
/** Gives what is allowed, or what is called fine. */
const ALLOWS = /\b(?:you (?:can|may)|feel free to) (.*)|^(.*) (?:is|are) (?:fine|ok|okay)\W*$/i;
const POINTS_BACK = /\b(?:it|that|this|them|so)(?: now| again)?\W*$|^(?:now\W*)?$/i;
const CHANGES = /\b(?:touch|modif|chang|edit|alter)/i;
const ONLY_LOOKS = /^(?:\w+ )?(?:read|look|see|view|check|open|inspect|run|use)\b/i;

function mayTakeBack(text: string): boolean {
  return RETRACTS.test(text) || PERMITS.test(text);
}

/** Whether the words only say that a fault is still there. */
export function complainsAgain(text: string): boolean {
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

/** Whether an order comes again after a "no" or a "wait", or the user only reminds the agent of it. */
function insists(earlier: string, later: string): boolean {
  const rest = later.replace(OPENING_CUE, "");
  if (mayTakeBack(rest)) return false;
  if (REMINDS.test(rest)) return true;
  const isOrder = rest !== later && !FORBIDS.test(earlier) && !FORBIDS.test(rest) && !/^(?:no|avoid)\b/i.test(earlier);
  return isOrder && stemsOf(rest.replace(RULED_OUT, "")).join() === stemsOf(earlier).join();
}

/** Whether a clause allows something beside what was banned: "you can push" lifts no ban on forcing a push. */
function allowsOther(earlier: string, clause: string): boolean {
  const [, deed, thing] = ALLOWS.exec(clause) ?? [];
  const allowed = deed ?? thing;
  const bans = clausesOf(earlier).filter(({ forbidden }) => forbidden.length > 0);
  if (allowed === undefined || bans.length === 0 || POINTS_BACK.test(allowed)) return false;
  // That a file is fine, or may be read, is no leave to change it.
  if (CHANGES.test(earlier) && !CHANGES.test(allowed) && (deed === undefined || ONLY_LOOKS.test(deed))) return true;
  const stems = new Set(stemsOf(allowed));
  // "Mocks are fine" needs no verb.
  const share = (banned: readonly string[]): number => banned.filter((stem) => stems.has(stem)).length / banned.length;
  return deed !== undefined && bans.every(({ forbidden }) => share(particular(forbidden)) <= 1 / 2);
}

/** @param later It has a cue for taking back, and many of the earlier words. */
export function upholds(earlier: string, later: string): boolean {
  if (saysAgain(earlier, later) || forbidsAgain(earlier, later) || insists(earlier, later)) return true;
  const cued = later.replace(OPENING_CUE, "").split(CLAUSE_BREAK).filter(mayTakeBack);
  return cued.length > 0 && cued.every((clause) => allowsOther(earlier, clause));
}
