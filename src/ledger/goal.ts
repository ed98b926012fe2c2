import { Trait } from "../bindings/engine.ts";
import {
  ASKS_FOR_WORK,
  ASSENTS,
  BY_THE_WAY,
  binds,
  FIX_IT,
  FOLLOWS_UP,
  GOES_ON,
  LAYS_DOWN,
  MOVES_ON,
  OBJECTS,
  ORDERS_IT,
  PERMITS,
  PERSISTS,
  RESUMES,
  REVISITS,
  SUPPLIES,
} from "../cues.ts";
import { isLocalCommand } from "../harnesses/injected.ts";
import { has, type LedgerEvent, textOf } from "./event.ts";
import { suspectLines } from "./output/read-output.ts";
import { changedPaths } from "./state/staleness.ts";
import { runsGit } from "./tools/action.ts";
import { asksNothing, type Turn } from "./turns.ts";
import type { Utterance } from "./voice/utterances.ts";

/** In words: a message that says too little, one that may only follow up, and one that may only answer. */
const CURT = 5;
const BRIEF = 12;
const SHORT = 24;
const SHORTEST_ORDER = 2;
/** In tool calls. */
const LONG_WORK = 30;
/** How many follow-ups may lie between the task and the newest message. */
const REACH = 24;
/** For so many turns the newest plan or skill stays in force, though a newer task has been set. */
const PLAN_REACH = 12;
const SKILL_REACH = 4;
/** In characters: how much of a request must stay, before the rest competes like other words. */
const PROTECTED_LENGTH = 500;
/** Each quote takes a label too, so a few short words between many pastes would fill a packet. */
const MOST_PROTECTED_QUOTES = 12;
/** What the agent said before more calls than these no longer says where the work stands. */
const RECENT_CALLS = 8;
/** In statements from the end of a reply. */
const OFFER_REACH = 2;
const REPORT_LENGTH = 120;
const VAGUE = /^(?:work|things?|stuff|please|done|finished|this|that|what|with|task|rest)$/;
const CHOICE = /^\W?(?:\d+|[A-Za-z])\W?$/;
const STEM = 4;
const OBJECTIVE_HEADING = /^## (?:Objective|Goal)$/;
const SECTION_HEADING = /^##? /;
/** Scripts without spaces have about two characters to a word. */
const WORD = /[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+/g;

function opening({ origin, start, end }: Utterance): string {
  return origin.text.slice(start, Math.min(end, start + PROTECTED_LENGTH));
}

function requestText({ request }: Turn): string {
  return request.map(opening).join(" ");
}

function wordsIn(text: string): number {
  return text.match(WORD)?.length ?? 0;
}

function isCarried({ request }: Turn): boolean {
  return request[0]?.carried !== undefined;
}

/** Whether a message has a whole request beside the words that lean back: "Looks good. Now …", or "…, fix it". */
function opensNewWork(text: string): boolean {
  const request = text.split(MOVES_ON, 2)[1] ?? (FIX_IT.test(text) ? text.replace(FIX_IT, "") : "");
  return wordsIn(request) >= ([FOLLOWS_UP, PERSISTS, REVISITS].some((cue) => cue.test(request)) ? BRIEF : CURT);
}

/** Whether a request means little without what went before it, as "yes, and push it" does. */
function followsUp(turn: Turn, before: Turn | undefined): boolean {
  if (asksNothing(turn)) return true;
  const request = turn.request.filter(({ origin }) => !isLocalCommand(origin.text));
  const own = request.filter(({ form }) => form !== "paste");
  const [said] = own;
  if (!said) return request.length === 0;
  const text = own.slice(0, CURT).map(opening).join(" ");
  const words = wordsIn(text);
  const objects = OBJECTS.test(text);
  // Whatever it broke into or agreed to, a whole request that set off long work or a skill was a task.
  const setOffWork = turn.actions.length >= LONG_WORK || turn.actions.some(({ role }) => role === "skill");
  if (setOffWork && words >= BRIEF && !objects && said.form !== "relayed") return false;
  if (said === request[0] && (said.form === "correction" || said.form === "relayed")) return true;
  if (own.some(({ form }) => form !== "typed" && form !== "correction")) return false;
  if (own.length < request.length) return words < BRIEF && SUPPLIES.test(text);
  if (before?.reply && !objects && opensNewWork(text)) return false;
  const answers = objects || said.statements[0]?.kind === "answer" || ASSENTS.test(text);
  const breaksIn = before !== undefined && !before.reply && (before.actions.length > 0 || isCarried(before));
  return words < (answers || breaksIn ? SHORT : FOLLOWS_UP.test(text) || PERMITS.test(text) ? BRIEF : CURT);
}

/** A rule or a remark by itself sets no work going, and nor does a question that the agent answered without a change. */
function isAside(turn: Turn): boolean {
  const { request, actions, changedFiles, reply } = turn;
  if (reply && actions.length === 0 && BY_THE_WAY.test(requestText(turn))) return true;
  const statements = request.flatMap((said) => (said.form === "paste" ? [] : said.statements));
  if (actions.length === 0 && statements.every(({ mustPreserve }) => mustPreserve)) return true;
  if (statements.length > 0 && statements.every((event) => LAYS_DOWN.test(textOf(event)))) return true;
  const last = statements.at(-1);
  return (
    !changedFiles &&
    statements.length <= 2 &&
    last !== undefined &&
    has(last, Trait.question) &&
    !ASKS_FOR_WORK.test(textOf(last))
  );
}

/** Whether a reply only offered the work, which the user then had done. An offer to go on is none. */
export function isTakenUp({ reply, changedFiles }: Turn, next: Turn | undefined): boolean {
  const [answer] = next?.request[0]?.statements ?? [];
  if (!reply || changedFiles || !answer || !next?.actions.some((action) => changedPaths(action).length > 0))
    return false;
  const text = textOf(answer);
  if (OBJECTS.test(text) || binds(text) || GOES_ON.test(text)) return false;
  const offer = reply.statements.slice(-OFFER_REACH).findLast(({ kind }) => kind === "question");
  if (!offer) return ORDERS_IT.test(text);
  return (answer.kind === "answer" || ASSENTS.test(text)) && !GOES_ON.test(textOf(offer));
}

/** The question that led to newer work. Losing an unfinished task costs more than keeping a done one, so it has to be committed. */
function findTakenUp(turns: readonly Turn[], task: number, standsAlone: (turn: Turn, at: number) => boolean): number {
  const committed = turns.findIndex(({ actions }, at) => at >= task && actions.some((each) => runsGit(each, "commit")));
  if (committed < 0) return -1;
  for (let at = turns.length - 1; at > committed; at--) {
    const turn = turns[at] as Turn;
    if (!standsAlone(turn, at)) {
      if (GOES_ON.test(requestText(turn))) break;
    } else if (isTakenUp(turn, turns[at + 1])) return at;
  }
  return -1;
}

/** Whether it names some work, however curtly, as against "Try again" or "Option 2". */
function givesOrder(turn: Turn): boolean {
  const text = requestText(turn);
  // A yes may come with its own go-ahead.
  const rest = text.replace(OBJECTS, "").replace(ASSENTS, "").replace(ASSENTS, "");
  const words = rest.match(WORD)?.filter((word) => !CHOICE.test(word)).length ?? 0;
  const leansBack = rest !== text || FOLLOWS_UP.test(text) || /^thank/i.test(text);
  return words >= (leansBack ? CURT : SHORTEST_ORDER) && !isAside(turn) && !asksNothing(turn);
}

/** "Finish the refund work" goes back past any errands: to the request that it names, or to work that was left. */
function findResumed(turns: readonly Turn[]): number {
  const text = requestText(turns.at(-1) as Turn);
  const cue = wordsIn(text) < SHORT ? [...text.matchAll(RESUMES)].at(-1) : undefined;
  if (!cue) return -1;
  const object = text.slice(cue.index + cue[0].length).split(/[.,?!]/, 1)[0] ?? "";
  const stems = (object.toLowerCase().match(/\p{L}{4,}/gu) ?? [])
    .filter((word) => !VAGUE.test(word))
    .map((word) => word.slice(0, STEM));
  const isTask = (turn: Turn, at: number): boolean => at < turns.length - 1 && !followsUp(turn, turns[at - 1]);
  const names = ({ request }: Turn): boolean =>
    request.some((said) => stems.some((stem) => opening(said).toLowerCase().includes(stem)));
  return turns.findLastIndex(
    (turn, at) => isTask(turn, at) && (stems.length > 0 ? names(turn) : !turn.reply && turns.length - at <= REACH),
  );
}

/** What a harness's summary says the task is. It stands in for the request that the summary replaced. */
interface Objective {
  readonly summary: Utterance;
  readonly statements: readonly LedgerEvent[];
}

function objectiveIn({ statements, carried }: Utterance): readonly LedgerEvent[] {
  if (carried) return carried.section === "goal" ? statements : [];
  // After another section, such a heading may be from a file that the summary quotes.
  const heading = statements.find((event) => textOf(event).startsWith("## "));
  if (!heading || !OBJECTIVE_HEADING.test(textOf(heading))) return [];
  const section = statements.slice(statements.indexOf(heading));
  const end = section.findIndex((event) => event !== heading && SECTION_HEADING.test(textOf(event)));
  return end === 1 ? [] : section.slice(0, end < 0 ? undefined : end);
}

export function objectiveOf({ request, utterances }: Turn): Objective | undefined {
  if (request.length > 0) return undefined;
  const summary = utterances.find((said) => said.form === "summary" && objectiveIn(said).length > 0);
  return summary && { summary, statements: objectiveIn(summary) };
}

/** Whether an earlier packet gave its request or objective as the goal. */
export function wasGoal(turn: Turn): boolean {
  return turn.request.some(({ carried }) => carried?.section === "goal") || !!objectiveOf(turn)?.summary.carried;
}

/** The index of the turn whose request set the task at hand, or 0 where none did. */
export function findGoal(turns: readonly Turn[]): number {
  const resumed = findResumed(turns);
  if (resumed >= 0) return resumed;
  const first = Math.max(Math.min(1, turns.length - 1), turns.length - REACH);
  const recent = turns.slice(first);
  // An earlier packet judged its turns with their calls in view. Only one that has gone on since is judged again.
  const earlier = recent.findLastIndex(wasGoal);
  const isJudged = (turn: Turn): boolean => earlier >= 0 && isCarried(turn) && turn.actions.length === 0;
  const standsAlone = (turn: Turn, at: number): boolean => !isJudged(turn) && !followsUp(turn, turns[first + at - 1]);
  const task = recent.findLastIndex((turn, at) => at === earlier || (standsAlone(turn, at) && !isAside(turn)));
  if (task >= 0) return first + Math.max(task, findTakenUp(recent, task, standsAlone));
  // A summary is a weaker witness than the user, so even a curt order outranks it.
  if (objectiveOf(turns[0] as Turn)) return Math.max(0, turns.findLastIndex(givesOrder));
  const aside = recent.findLastIndex(standsAlone);
  const request =
    aside >= 0
      ? aside
      : recent.findIndex((turn) => !asksNothing(turn) || turn.actions.some(({ role }) => role === "run"));
  return request >= 0 ? first + request : 0;
}

function pastedFailure(paste: Utterance): LedgerEvent | undefined {
  const [line] = paste.form === "paste" ? suspectLines(paste.origin.text, paste) : [];
  return line && paste.statements.find(({ end }) => end > line.start);
}

/** How a request opens and how it ends, since a long one often asks last, and the first failure in what it pastes. */
function protectRequest(turn: Turn): void {
  const { request } = turn;
  const own = request.filter(({ form, statements }) => form !== "paste" && statements.length > 0);
  const opening = (own.length > 0 ? own : request).slice(0, MOST_PROTECTED_QUOTES);
  const last = own.at(-1)?.statements.at(-1);
  const kept = [last?.speaker === "user" ? last : undefined, request.map(pastedFailure).find(Boolean)];
  let length = 0;
  for (const event of objectiveOf(turn)?.statements ?? opening.flatMap(({ statements }) => statements)) {
    if (length > PROTECTED_LENGTH) break;
    length += event.end - event.start;
    kept.push(event);
  }
  for (const event of kept.filter((each) => each !== undefined)) {
    event.mustPreserve = true;
    event.supersededBy = undefined;
    if (event.kind === "request") event.kind = "goal";
  }
}

/** The agent's newest words since the user's: its reply, or else what it said before a recent call, since its note. */
export function lastWordsOf({ reply, utterances, actions }: Turn): Utterance | undefined {
  const noted = utterances.findLast(({ form }) => form === "note")?.origin.sequence ?? 0;
  const since = Math.max(actions.at(-RECENT_CALLS)?.call.origin.sequence ?? -1, noted - 1);
  const isTelling = ({ form, origin, statements }: Utterance): boolean =>
    (form === "narration" || form === "reply") &&
    origin.sequence > since &&
    statements.some(({ supersededBy }) => !supersededBy);
  return reply ?? utterances.findLast(isTelling);
}

/** Protects the task, the newest message, and how the agent's answer opens: without that, finished work reads as open. */
export function protectGoal(turns: readonly Turn[], goal: number): void {
  const newest = turns.at(-1) as Turn;
  for (const turn of new Set([turns[goal] as Turn, newest])) protectRequest(turn);
  let length = 0;
  for (const event of lastWordsOf(newest)?.statements ?? []) {
    if (length > REPORT_LENGTH) return;
    length += event.end - event.start;
    event.mustPreserve ||= event.standsAlone;
  }
}

/** The newest plan and the skills that were invoked, while the work that they brief is under way. */
export function findBriefs(turns: readonly Turn[], goal: number): Set<Utterance> {
  const since = (turnsAgo: number): Utterance[] =>
    turns.slice(Math.max(0, Math.min(goal, turns.length - turnsAgo))).flatMap(({ utterances }) => utterances);
  const plan = since(PLAN_REACH).findLast(({ form }) => form === "plan");
  const isSkill = ({ form }: Utterance): boolean => form === "skill";
  const briefs = [plan, since(SKILL_REACH).findLast(isSkill), ...since(0).filter(isSkill)];
  return new Set(briefs.filter((brief) => brief !== undefined));
}
