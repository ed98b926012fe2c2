import { baseName } from "../../ledger/shell/paths.ts";
import { holdsTests } from "../../ledger/state/file-kinds.ts";
import type { Action, Write } from "../../ledger/tools/action.ts";
import { characterBoundary, linesOf, type Span, wholeOf } from "../../span.ts";
import type { Block } from "../block.ts";
import type { Page } from "../page.ts";
import { CUT } from "../print.ts";

const MOST_LINES = 14;
const STEPS_IN_PROGRESS = 12;
const EDITS_IN_PROGRESS = 3;
const SMALL_EDIT = 6;
const LONGEST_GIST = 160;
const SHORTEST_GIST = 12;
const PREAMBLE = /^(?:import |from |package |use |using |#!|#include)/;
/** A line that declares or explains tells more of an edit than one that computes. */
const TELLING =
  /^(?:export |pub |public |private |async |def |func |fn |class |type |interface |struct |it\(|test\(|t\.Run\(|\/\*\*|#|- )/;
const COMMENT = /^\/\/ /;

/** The lines of one text that the other lacks, less those too short to tell anything. */
function linesOnlyIn(text: string, other: string): { span: Span; words: string }[] {
  const shared = new Set(linesOf(other, wholeOf(other)).map(({ start, end }) => other.slice(start, end)));
  return linesOf(text, wholeOf(text))
    .map((span) => ({ span, words: text.slice(span.start, span.end) }))
    .filter(({ words }) => words.length >= SHORTEST_GIST && !shared.has(words));
}

function sharedOpening(first: string, second: string): number {
  let length = 0;
  while (length < first.length && first[length] === second[length]) length++;
  return length;
}

/** The last few edits before the agent has reported are what it would look at next. */
function isInProgress({ ledger: { turns } }: Page, action: Action): boolean {
  const turn = turns.at(-1);
  const edits = turn?.reply ? [] : turn?.actions.slice(-STEPS_IN_PROGRESS).filter(({ writes }) => writes.length > 0);
  return edits?.slice(-EDITS_IN_PROGRESS).includes(action) ?? false;
}

/** The most telling lines that an edit put in and took out. */
export function addGist(page: Page, parent: Block, action: Action, { path, added, removed }: Write): void {
  const fresh = linesOnlyIn(added, removed);
  const gone = linesOnlyIn(removed, added);
  // Where one long line replaces another, the part that differs may lie beyond the cut.
  const shared =
    fresh[0] && gone[0] && fresh.length + gone.length === 2 ? sharedOpening(fresh[0].words, gone[0].words) : 0;
  const skip = shared > LONGEST_GIST / 2 ? shared - LONGEST_GIST / 4 : 0;
  const isTest = holdsTests(baseName(path));
  const isTold = (line: string): boolean => line.split(/\W+/, 8).some((word) => page.told.has(word));
  // Comments in tests narrate their set-up, and those of new declarations stand with their files.
  const explains = !isTest && !fresh.some(({ words }) => TELLING.test(words) && isTold(words));
  const tells = (line: string, at: number): boolean =>
    COMMENT.test(line) ? explains : TELLING.test(line) || (at === 0 && !PREAMBLE.test(line));
  const isNewest = isInProgress(page, action);
  const isLast = isNewest && action === page.ledger.actions.all.at(-1);
  function addLines(sign: string, text: string, lines: typeof fresh, minor: boolean): void {
    const isSmall = lines.length <= (isNewest ? MOST_LINES : SMALL_EDIT);
    const telling = lines.filter(({ words }, at) => isSmall || (tells(words, at) && !isTold(words)));
    telling.slice(0, MOST_LINES).forEach(({ span, words }, place) => {
      const subject = page.computed("editLine", action, words, { minor, place, unresolved: isNewest });
      page.add(parent, {
        head: [
          `${sign} "${skip > 0 ? CUT : ""}`,
          { text, start: characterBoundary(text, span.start + skip), end: span.end, most: LONGEST_GIST },
          '"',
        ],
        subject,
        tier: isLast && isSmall && !minor ? "record" : undefined,
        leavesGap: true,
      });
    });
    if (Math.min(telling.length, MOST_LINES) < lines.length) page.add(parent, { head: [], leavesGap: true });
  }
  // What went matters where the edit is mostly a removal.
  addLines("-", removed, gone, gone.length <= fresh.length);
  addLines("+", added, fresh, false);
}
