import { binds, POLITELY } from "../../cues.ts";
import { type LedgerEvent, textOf } from "../event.ts";

const LONGEST = 220;
/** Only so many of the newest bans are held against an order. */
const REACH = 60;
/** After more than three words, "and" as often joins two nouns, or two things that somebody else will do. */
const ORDER_BREAK = /[,;:.!?](?: |$)| (?:but|then|[–—-]) |(?<=(?:^|[,;:.!?] )\w+(?: \w+){0,2}) and /;
/** What is banned, without the words that only say for how long. "Without asking" stays, since no order ends that. */
const BAN =
  /^(?:(?:please|also|just|and|but) )*(?:don['’]?t|do not|never) (.+?)(?: anything| (?:\w+ )?changes)?(?: (?:just )?yet| for now| until .*| please)?$/;
const GO_AHEAD =
  /^(?:(?:ok(?:ay)?|yes|now|please|also|just|and|then|let['’]s|go ahead|(?:can|could) you|(?:it['’]s |you['’]re |you are )?(?:time|ok|okay|free|good|safe) to) )*/;
const ARTICLES = /\b(?:the|an?|any|your) /g;
const PRONOUN = / (?:it|this|that|them|these|those)$/;
/** After a lone word, what shows it to be a verb, as against "commit messages". */
const OBJECT =
  /^(?: (?:it|this|that|them|these|those|the (?:changes?|fix|work|code|branch|pr)|everything|all|your|now|to|please)\b|$)/;
/** After several, what shows that they name no part of something else. */
const PHRASE_END = /^(?: (?:now|please|on|in|to|for|with|again|anyway|too)\b|$)/;
/** The deed is in a list, is put off, or is somebody else's. */
const NO_ORDER =
  /: .*,|\b(?:if|when|after|once|only|later|unless|until|myself|let me|will|i['’](?:ll|m)|i am|did|you just)\b/;

function ordersIn(text: string): string[] {
  return text.length > LONGEST ? [] : text.toLowerCase().split(ORDER_BREAK);
}

function bannedBy(rule: string): string | undefined {
  // A mark is for the whole statement, so it must hold no other rule.
  const [clause, another] = ordersIn(rule).filter(binds);
  return another ? undefined : BAN.exec(clause ?? "")?.[1]?.replace(ARTICLES, "");
}

function orders(order: string, banned: string): boolean {
  // "Don't delete it" says nothing of deleting something else.
  if (PRONOUN.test(banned)) return order.replace(PRONOUN, "") === banned.replace(PRONOUN, "");
  const [words, ending] = banned.includes(" ") ? [order.replace(ARTICLES, ""), PHRASE_END] : [order, OBJECT];
  return words.startsWith(banned) && ending.test(words.slice(banned.length));
}

/** Finds where the user orders the very thing that they had banned, as with "Don't commit" and "Go ahead and commit". */
export class GoAheads {
  readonly #bans: { readonly rule: LedgerEvent; readonly banned: string }[] = [];

  noteRule(rule: LedgerEvent): void {
    const banned = bannedBy(textOf(rule));
    if (banned && this.#bans.push({ rule, banned }) > REACH) this.#bans.shift();
  }

  /** The standing rules that these words lift. */
  liftedBy(text: string): LedgerEvent[] {
    const named = text.length > LONGEST ? [] : this.#bans.filter(({ rule }) => !rule.revisedBy);
    if (named.length === 0 || (text.includes("?") && !POLITELY.test(text))) return [];
    const lower = text.toLowerCase();
    const meant = named.filter(({ banned }) => lower.includes(banned.split(" ", 1)[0] ?? ""));
    // In "don't tag and push", the ban reaches past the break.
    if (meant.length === 0 || NO_ORDER.test(lower) || binds(text)) return [];
    const given = ordersIn(text).map((clause) => clause.replace(GO_AHEAD, ""));
    return meant.filter(({ banned }) => given.some((order) => orders(order, banned))).map(({ rule }) => rule);
  }
}
