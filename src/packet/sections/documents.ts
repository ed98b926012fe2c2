import { documentOf, type Sentence, sentencesIn } from "../../ledger/documents.ts";
import { createEvent } from "../../ledger/event.ts";
import type { Origin } from "../../ledger/origin.ts";
import { holdsProse, isScratch } from "../../ledger/state/file-kinds.ts";
import type { Action } from "../../ledger/tools/action.ts";
import type { Turn } from "../../ledger/turns.ts";
import type { Utterance } from "../../ledger/voice/utterances.ts";
import { Relevance } from "../../rank/relevance.ts";
import { hashWords } from "../../rank/words.ts";
import type { Span } from "../../span.ts";
import { type Block, excerpt, type Piece } from "../block.ts";
import { joined, type Page } from "../page.ts";
import type { Section } from "../section.ts";

const MOST_SENTENCES = 8;
/** The best few of a document are owed room, unless it was only consulted on the way to changing code. */
const OWED_SENTENCES = 3;
/** In characters, newest first. Beyond this, recall finds the rest. */
const MOST_SEARCHED = 1_000_000;
/** What the agent says within so many utterances of reading is taken to be about what it read. */
const REMARKS = 2;
const LONGEST_QUERY = 1500;
const LONGEST_SOURCE = 120;

interface Source {
  readonly name: readonly Piece[];
  readonly origin: Origin;
  readonly body: Span;
  readonly turn: Turn;
  readonly action?: Action;
}

function sourcesIn(page: Page, turn: Turn): Source[] {
  return turn.actions.flatMap((action) => {
    const output = action.call.supersededBy ? undefined : documentOf(action);
    // A subagent's report is quoted as such.
    if (!output || !page.ledger.scan.passageOf.has(output)) return [];
    const [read] = action.reads;
    return {
      ...output,
      name: [read ? page.path(read.path) : excerpt(action.target || action.tool, LONGEST_SOURCE)],
      turn,
      action,
    };
  });
}

/** The words of the task, of the request that it was read for, and of what the agent went on to say. */
function queryFor({ ledger: { turns, goal } }: Page, { turn, origin }: Source): number[] {
  const isRemark = (said: Utterance): boolean => said.origin.sequence > origin.sequence && said.form === "narration";
  const requests = [turn, turns[goal] as Turn, turns.at(-1) as Turn].flatMap(({ request }) => request.slice(0, 1));
  return [...requests, ...turn.utterances.filter(isRemark).slice(0, REMARKS), turn.reply ?? []]
    .flat()
    .flatMap(({ origin: { text }, start, end }) => hashWords(text, start, Math.min(end, start + LONGEST_QUERY)));
}

function placeOf({ heading, page }: Sentence, origin: Origin): Piece[] {
  const title = heading && { text: origin.text, origin, ...heading, most: LONGEST_SOURCE };
  const places = [...(title ? [['under "', title, '"']] : []), ...(page === undefined ? [] : [[`page ${page}`]])];
  return places.length > 0 ? [" (", ...joined(places, ", "), ")"] : [];
}

function addDocument(page: Page, heading: Block, source: Source, relevance: Relevance): void {
  const { name, origin, body, turn, action } = source;
  const matches = relevance.best(origin.text, sentencesIn(origin.text, body), queryFor(page, source), MOST_SENTENCES);
  if (matches.length === 0) return;
  const head = [...name, ` [${origin.pointer}]`];
  const block = page.add(heading, { head, layout: "indented", reports: action && [action.call] });
  const { files, turns, goal } = page.ledger;
  const changesCode = files.all.some(({ path, writes }) => writes.length > 0 && !holdsProse(path) && !isScratch(path));
  const isOwed = !changesCode || (turns.indexOf(turn) >= goal && !action?.reads.some(({ path }) => holdsProse(path)));
  const startOf = ({ sentence }: (typeof matches)[number]): number => sentence.lines[0]?.start ?? 0;
  for (const match of matches.sort((a, b) => startOf(a) - startOf(b))) {
    const { sentence, place } = match;
    const event = createEvent(
      origin,
      { start: startOf(match), end: sentence.lines.at(-1)?.end ?? 0 },
      "tool-output",
      action ? "tool" : "paste",
    );
    const lines = sentence.lines.map((line) => [{ text: origin.text, origin, ...line }]);
    const text = origin.text.slice(event.start, event.end);
    page.add(block, {
      head: ['"', ...joined(lines, "\n "), '"', ...placeOf(sentence, origin)],
      quotes: [event],
      subject: page.computed("document", event, text, { place, minor: !isOwed }),
      tier: place < OWED_SENTENCES && isOwed ? "document" : undefined,
    });
  }
}

/** Whole sentences from the pages, PDFs and specifications that the agent read. */
export const documents: Section = {
  name: "documents",
  heading: "## From documents",
  draft(page, heading): void {
    const sources = page.ledger.turns.flatMap((turn) => sourcesIn(page, turn));
    const relevance = new Relevance();
    let searched = 0;
    for (const source of sources.reverse()) {
      if (searched < MOST_SEARCHED) addDocument(page, heading, source, relevance);
      searched += source.body.end - source.body.start;
    }
    for (const line of page.carried(documents.name)) page.addCarried(heading, line, "document", {}, "document");
  },
};
