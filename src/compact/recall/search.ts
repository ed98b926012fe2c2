import type { Origin } from "../../ledger/origin.ts";
import type { Speaker } from "../../packet/receipt.ts";
import { characterBoundary, type Span, trimmed } from "../../span.ts";
import { hitFor, PAGE_CHARACTERS, type RecallHit } from "./hit.ts";
import type { SearchableHistory } from "./searchable.ts";
import { type Match, matchesIn, type Term, termsOf } from "./terms.ts";
import { isRecall } from "./tool.ts";

/** Words count together when they lie this close, and an excerpt adds a margin on each side. */
const WINDOW_CHARACTERS = 400;
const MARGIN_CHARACTERS = 160;

/** BM25's k1 and b. Length matters little, since only a window of each passage is scored. */
const SATURATION = 0.5;
const LENGTH_SHARE = 0.25;

/** First-hand words come before their retellings, and before what a harness repeats on every turn. */
const SPEAKER_WEIGHTS: Record<Speaker, number> = {
  user: 1.25,
  agent: 1,
  tool: 1,
  paste: 1,
  summary: 0.7,
  system: 0.7,
  injected: 0.7,
};

/** At most a page of one part, in one voice, with the matches inside. */
interface Passage extends Span {
  readonly origin: Origin;
  readonly matches: Match[];
}

interface Scored {
  readonly passage: Passage;
  readonly window: Span;
  readonly score: number;
}

/** A match that touches a secret is none, so a secret can't be guessed piece by piece. */
function outsideSecrets(matches: readonly Match[], secrets: readonly Span[]): Match[] {
  let at = 0;
  return matches.filter(({ start, end }) => {
    while ((secrets[at]?.end ?? Infinity) <= start) at++;
    return end <= (secrets[at]?.start ?? Infinity);
  });
}

function passagesOf(history: SearchableHistory, origin: Origin, terms: readonly Term[]): Passage[] {
  const matches = matchesIn(origin.text, terms);
  if (matches.length === 0) return [];
  const edges = history
    .voicesOf(origin)
    .flatMap(({ start, end }) => [start, end])
    .sort((first, second) => first - second);
  const passages: Passage[] = [];
  let edge = 0;
  for (const match of outsideSecrets(matches, history.secretsOf(origin))) {
    while ((edges[edge] ?? Infinity) <= match.start) edge++;
    const [start, end] = [edges[edge - 1] ?? 0, edges[edge] ?? origin.text.length];
    const last = passages.at(-1);
    if (last?.start === start && match.start - (last.matches[0] as Match).start < PAGE_CHARACTERS)
      last.matches.push(match);
    else passages.push({ origin, start, end, matches: [match] });
  }
  return passages;
}

function raritiesOf(passages: readonly Passage[], parts: number): Map<Term, number> {
  const counts = new Map<Term, number>();
  for (const { matches } of passages) {
    for (const term of new Set(matches.map((match) => match.term))) counts.set(term, (counts.get(term) ?? 0) + 1);
  }
  const total = Math.max(parts, passages.length);
  return new Map([...counts].map(([term, count]) => [term, Math.log(1 + (total - count + 0.5) / (count + 0.5))]));
}

/** Slides a window over the passage's matches and keeps the best. */
function bestWindow(passage: Passage, rarities: ReadonlyMap<Term, number>): Scored {
  const { matches } = passage;
  const frequencies = new Map<Term, number>();
  const count = ({ term, quality }: Match, sign: number): unknown =>
    frequencies.set(term, (frequencies.get(term) ?? 0) + sign * quality);
  let best: Scored = { passage, window: passage, score: -1 };
  let first = 0;
  for (const match of matches) {
    count(match, 1);
    while (match.start - (matches[first] as Match).start > WINDOW_CHARACTERS) count(matches[first++] as Match, -1);
    let score = 0;
    for (const [term, frequency] of frequencies)
      score += (term.weight * (rarities.get(term) ?? 0) * frequency) / (frequency + SATURATION);
    if (score > best.score + 1e-9)
      best = { passage, window: { start: (matches[first] as Match).start, end: match.end }, score };
  }
  return best;
}

function weighted(history: SearchableHistory, scored: Scored): Scored {
  const { origin, start, end } = scored.passage;
  const length = Math.min(1, (end - start) / PAGE_CHARACTERS);
  const weight = SPEAKER_WEIGHTS[history.speakerOf(origin, scored.window)] / (1 + LENGTH_SHARE * length);
  return { ...scored, score: scored.score * weight };
}

/** The window with its margins, in whole lines where lines are short, and never beyond its voice. */
function excerptOf({ passage, window }: Scored): Span {
  const { text } = passage.origin;
  let start = Math.max(passage.start, window.start - MARGIN_CHARACTERS);
  const reach = Math.min(window.end, window.start + 2 * WINDOW_CHARACTERS);
  let end = Math.min(passage.end, reach + MARGIN_CHARACTERS);
  const margin = start > passage.start ? text.slice(start, window.start) : "";
  start += margin.indexOf(margin.includes("\n") ? "\n" : " ") + 1;
  const lastBreak = end < passage.end ? text.slice(reach, end).lastIndexOf("\n") : -1;
  if (lastBreak >= 0) end = reach + lastBreak;
  return trimmed(text, characterBoundary(text, start), characterBoundary(text, end));
}

/** Excerpts that hold the query's words, best first, and newest first among equals. No two have the same text. */
export function* search(
  history: SearchableHistory,
  query: string,
  recallTool: string | undefined,
): Generator<RecallHit> {
  const terms = termsOf(query);
  const origins = history.origins.filter((origin) => !isRecall(history.actionOf(origin), recallTool));
  const passages = origins.flatMap((origin) => passagesOf(history, origin, terms));
  const rarities = raritiesOf(passages, origins.length);
  const ranked = passages
    .map((passage) => weighted(history, bestWindow(passage, rarities)))
    .sort(
      (first, second) => second.score - first.score || second.passage.origin.sequence - first.passage.origin.sequence,
    );

  const seen = new Set<string>();
  for (const scored of ranked) {
    const hit = hitFor(history, scored.passage.origin, excerptOf(scored));
    if (!seen.has(hit.text)) yield hit;
    seen.add(hit.text);
  }
}

/** One page of results, counted from 1, and whether another follows. */
export function pageOfResults(
  results: Iterable<RecallHit>,
  page: number,
  limit: number,
): { hits: RecallHit[]; more: boolean } {
  const hits: RecallHit[] = [];
  let skipped = 0;
  for (const hit of results) {
    if (hits.length === limit) return { hits, more: true };
    if (skipped < (page - 1) * limit) skipped++;
    else hits.push(hit);
  }
  return { hits, more: false };
}
