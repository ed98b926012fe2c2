import { fetchedBy, isDocument, type Sentence, sentencesIn } from "../../ledger/documents.ts";
import { createEvent } from "../../ledger/event.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { Origin } from "../../ledger/origin.ts";
import { holdsProse, isScratch } from "../../ledger/state/file-kinds.ts";
import type { Action } from "../../ledger/tools/action.ts";
import type { Turn } from "../../ledger/turns.ts";
import type { Utterance } from "../../ledger/voice/utterances.ts";
import { type Match, Relevance } from "../../rank/relevance.ts";
import { type Span, wholeOf } from "../../span.ts";
import type { OpaquePart } from "../../transcript/transcript.ts";
import { type Block, excerpt, type Piece } from "../block.ts";
import { joined, type Page } from "../page.ts";
import type { Section } from "../section.ts";

const MOST_SENTENCES = 8;
/** The best few of a document are owed room, unless it was only consulted on the way to changing code. */
const OWED_SENTENCES = 3;
/** In characters, newest first. Beyond this, recall finds the rest. */
const MOST_SEARCHED = 1_000_000;
const MOST_SKIMMED = 30_000;
/** What the agent says within so many utterances of reading is taken to be about what it read. */
const REMARKS = 2;
const LONGEST_SOURCE = 120;
const ATTACHED = 'attached: "';

interface Source {
  readonly origin: Origin;
  readonly body: Span;
  /** The index of the turn in which it was read. */
  readonly turn: number;
  /** The call that fetched it. What the user attached has none. */
  readonly action: Action | undefined;
}

/** What may be a document, newest first. A subagent's report is left out, being quoted as such. */
function findSources({ turns, origins, utterances }: Ledger): Source[] {
  const spoken = new Set(utterances.filter(({ form }) => form === "report").map(({ origin }) => origin));
  const sources: Source[] = [];
  turns.forEach(({ actions }, turn) => {
    for (const action of actions) {
      const output = action.call.supersededBy ? undefined : fetchedBy(action);
      if (output && !spoken.has(output.origin))
        sources.push({ origin: output.origin, body: output.body, turn, action });
    }
  });
  for (const origin of origins) {
    const { part, message, messageIndex } = origin;
    if (part.type !== "opaque" || message.role !== "user" || !part.isDocument) continue;
    const turn = turns.findLastIndex(({ request }) => (request[0]?.origin.messageIndex ?? 0) <= messageIndex);
    sources.push({ origin, body: wholeOf(part.text ?? ""), turn, action: undefined });
  }
  return sources.sort((a, b) => b.origin.sequence - a.origin.sequence);
}

function nameOf(page: Page, { origin, action }: Source): Piece[] {
  if (!action) return [ATTACHED, excerpt((origin.part as OpaquePart).label, LONGEST_SOURCE), '"'];
  const [read] = action.reads;
  return [read ? page.path(read.path) : excerpt(action.target || action.tool, LONGEST_SOURCE)];
}

/** The task, the request that it was read for, and what the agent went on to say. */
function queryFor({ ledger: { turns, goal } }: Page, { turn: at, origin }: Source): Utterance[] {
  const turn = turns[at] as Turn;
  const isRemark = (said: Utterance): boolean => said.origin.sequence > origin.sequence && said.form === "narration";
  const requests = [turn, turns[goal] as Turn, turns.at(-1) as Turn].flatMap(({ request }) => request.slice(0, 1));
  return [...requests, ...turn.utterances.filter(isRemark).slice(0, REMARKS), turn.reply ?? []].flat();
}

function placeOf({ heading, page }: Sentence, origin: Origin): Piece[] {
  const title = heading && { text: origin.text, origin, ...heading, most: LONGEST_SOURCE };
  const places = [...(title ? [['under "', title, '"']] : []), ...(page === undefined ? [] : [[`page ${page}`]])];
  return places.length > 0 ? [" (", ...joined(places, ", "), ")"] : [];
}

function addDocument(page: Page, heading: Block, source: Source, matches: Match[], isOwed: boolean): void {
  const { origin, action } = source;
  if (action && matches.length === 0) return;
  const block = page.add(heading, {
    head: [...nameOf(page, source), ` [${origin.pointer}]`],
    layout: "indented",
    reports: action && [action.call],
    // What was attached is nowhere on disk, so it is named even where none of it is quoted.
    tier: action ? undefined : "status",
  });
  const startOf = ({ sentence }: Match): number => sentence.lines[0]?.start ?? 0;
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
    const { files, goal } = page.ledger;
    const changesCode = files.all.some(
      ({ path, writes }) => writes.length > 0 && !holdsProse(path) && !isScratch(path),
    );
    const relevance = new Relevance();
    let searched = 0;
    for (const source of findSources(page.ledger)) {
      const { origin, body, turn, action } = source;
      const isOwed = !changesCode || !action || (turn >= goal && !action.reads.some(({ path }) => holdsProse(path)));
      const isSearched = searched < (isOwed ? MOST_SEARCHED : MOST_SKIMMED);
      if (action && !(isSearched && isDocument(action, origin.text, body))) continue;
      const sentences = isSearched ? sentencesIn(origin.text, body) : [];
      searched += body.end - body.start;
      const matches =
        sentences.length > 0 ? relevance.best(origin.text, sentences, queryFor(page, source), MOST_SENTENCES) : [];
      addDocument(page, heading, source, matches, isOwed);
    }
    for (const line of page.carried(documents.name)) page.addCarried(heading, line, "document", {}, "document");
  },
};
