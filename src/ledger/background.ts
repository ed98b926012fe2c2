import { Trait } from "../bindings/engine.ts";
import { has, type LedgerEvent } from "./event.ts";
import { titleOf } from "./prose/outline.ts";
import { runsGit } from "./tools/action.ts";
import { leansOnEarlier, type Turn } from "./turns.ts";
import type { Utterance } from "./voice/utterances.ts";

const RECENT_TURNS = 6;
/** So far back, a request may be what a later "go ahead" set going. */
const REACH = 4;
/** Fewer edits than this are an errand, which needs no background. */
const SUBSTANTIAL_WORK = 4;

export interface Reminder {
  readonly said: Utterance;
  readonly words: LedgerEvent;
}

/** Earlier words without which the newest request would not say what the work is for. */
export interface Background {
  /** What the conversation set out to do, unless it opened with a mere question. */
  readonly opening: Reminder | undefined;
  /** The request that led to most of the recent edits. */
  readonly aim: Reminder | undefined;
  /** The request that the newest words broke in on. */
  readonly interrupted: Reminder | undefined;
  /** The title of a plan that was approved lately. */
  readonly plan: Reminder | undefined;
}

/** Out of its place in time, an instruction could pass for one that is still in force, so no rule is repeated. */
function openingOf(turn: Turn | undefined): Reminder | undefined {
  const said = turn?.request.find(({ form }) => form === "typed" || form === "correction");
  const words = said?.statements[0];
  return said && words && !words.mustPreserve && words.dependsOn.length === 0 ? { said, words } : undefined;
}

function editsIn({ actions }: Turn): number {
  return actions.filter(({ writes }) => writes.length > 0).length;
}

function commits({ actions }: Turn): boolean {
  return actions.some((action) => action.outcome === "ok" && runsGit(action, "commit"));
}

/** Amid a paste, the first typed line is rarely the point. */
function statesAim(turn: Turn): boolean {
  const words = openingOf(turn)?.words;
  return words !== undefined && turn.request.length === 1 && !leansOnEarlier(turn) && !has(words, Trait.question);
}

function aimOf(turns: readonly Turn[], recent: readonly Turn[]): Reminder | undefined {
  const busiest = recent.reduce((most, turn) => (editsIn(turn) >= editsIn(most) ? turn : most));
  if (editsIn(busiest) < SUBSTANTIAL_WORK) return undefined;
  const end = turns.lastIndexOf(busiest) + 1;
  // Work that was committed before the newest request is over.
  if (turns.slice(end - 1, -1).some(commits)) return undefined;
  const asking = turns.slice(Math.max(0, end - REACH), end).findLast(statesAim);
  return asking === turns.at(-1) ? undefined : openingOf(asking);
}

export function backgroundOf(turns: readonly Turn[]): Background {
  const recent = turns.slice(-RECENT_TURNS);
  const newest = turns.at(-1);
  const previous = turns.at(-2);
  const said = recent.flatMap(({ utterances }) => utterances).findLast(({ form }) => form === "plan");
  const words = said && !newest?.request.includes(said) ? titleOf(said) : undefined;
  const aim = said ? undefined : aimOf(turns, recent);
  const breaksIn = !previous?.reply && (leansOnEarlier(newest) || newest?.request[0]?.form === "correction");
  const interrupted = breaksIn ? openingOf(previous) : undefined;
  const first = turns.length > 2 && leansOnEarlier(newest) && !words ? openingOf(turns[1]) : undefined;
  const isTask = first?.said.statements.every((event) => !has(event, Trait.question));
  return {
    opening: isTask && first?.said !== aim?.said && first?.said !== interrupted?.said ? first : undefined,
    aim,
    interrupted: interrupted?.said === aim?.said ? undefined : interrupted,
    plan: words && said && { said, words },
  };
}
