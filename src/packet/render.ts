import type { LedgerEvent } from "../ledger/event.ts";
import type { Choice } from "../rank/selection.ts";
import type { Block, Layout } from "./block.ts";
import { CUT, continuation, OUR_TAG } from "./print.ts";

export interface Rendering {
  readonly text: string;
  /** Where each chosen block's head starts. */
  readonly offsets: ReadonlyMap<Block, number>;
}

/** What comes before a block's first child, and between the others. */
const JOINS: Readonly<Record<Exclude<Layout, "quote">, readonly [string, string]>> = {
  lines: ["\n", "\n"],
  indented: ["\n ", "\n "],
  sentences: ["\n", " "],
  files: [" ", " · "],
  names: [": ", ", "],
};

function quoted(block: Block | undefined): LedgerEvent | undefined {
  return block?.quotes[0];
}

/** Writes out the chosen blocks in the draft's order, with a mark wherever words were passed over. */
export function render(
  headings: readonly Block[],
  chosen: ReadonlyMap<Block, Choice<Block>>,
  opening: string,
): Rendering {
  const offsets = new Map<Block, number>();
  let text = opening;

  function writeQuote({ children }: Block): void {
    let previous: Block | undefined;
    // Asking `text` how it ends would copy all of it each time.
    let lastWords = "";
    const markCut = (): void => {
      if (!lastWords.endsWith(CUT)) text += ` ${CUT}`;
    };
    children.forEach((child, at) => {
      const words = chosen.get(child)?.text;
      if (words === undefined) return;
      const before = quoted(previous);
      const event = quoted(child);
      const skips = at > 0 && children[at - 1] !== previous;
      let piece = words;
      if (!previous) piece = (skips && !words.startsWith(CUT) ? `: "${CUT}` : ': "') + words;
      else {
        if (skips) markCut();
        if (!before || !event || event.line < 0 || before.line !== event.line) piece = continuation(words);
        else if (skips || before.end < event.start) piece = ` ${words}`;
      }
      text += piece;
      lastWords = piece || lastWords;
      offsets.set(child, text.length - words.length);
      previous = child;
    });
    if (previous && previous !== children.at(-1)) markCut();
    if (previous) text += '"';
  }

  function writeList(blocks: readonly Block[], [first, between]: readonly [string, string]): void {
    let join = first;
    let gap = false;
    let isOpen = false;
    for (const block of blocks) {
      const words = chosen.get(block)?.text;
      if (words === undefined) {
        gap ||= block.leavesGap;
        continue;
      }
      // A head may bring a line break of its own.
      if (!words.startsWith("\n")) text += gap ? `${join}${CUT}${between}` : join;
      offsets.set(block, text.length);
      text += words;
      if (block.layout === "quote") writeQuote(block);
      else writeList(block.children, JOINS[block.layout]);
      text += block.closing?.(block.children.filter((child) => !chosen.has(child)).length) ?? "";
      [join, gap, isOpen] = [between, false, true];
    }
    if (gap && isOpen) text += `${join}${CUT}`;
  }

  writeList(headings, ["\n\n", "\n\n"]);
  // Each piece is safe alone, but a tag may have been cut in two, and joined again here.
  return { text: opening + text.slice(opening.length).replace(OUR_TAG, "‹"), offsets };
}
