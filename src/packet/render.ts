import type { LedgerEvent } from "../ledger/event.ts";
import type { Block, Layout } from "./block.ts";
import { CUT, continuation, OUR_TAG } from "./print.ts";
import type { Choice } from "./selection.ts";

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
  return block?.spec.quotes?.[0];
}

/** Writes out the chosen blocks in the draft's order, with a mark wherever words were passed over. */
export function render(root: Block, chosen: ReadonlyMap<Block, Choice>, opening: string): Rendering {
  const offsets = new Map<Block, number>();
  let text = opening;

  function markCut(): void {
    if (!text.endsWith(CUT)) text += ` ${CUT}`;
  }

  function writeQuote({ children }: Block): void {
    let previous: Block | undefined;
    children.forEach((child, at) => {
      const words = chosen.get(child)?.text;
      if (words === undefined) return;
      const before = quoted(previous);
      const event = quoted(child);
      const skips = at > 0 && children[at - 1] !== previous;
      let piece = words;
      if (!previous) text += skips && !words.startsWith(CUT) ? `: "${CUT}` : ': "';
      else {
        if (skips) markCut();
        if (!before || !event || event.line < 0 || before.line !== event.line) piece = continuation(words);
        else if (skips || before.end < event.start) piece = ` ${words}`;
      }
      text += piece;
      offsets.set(child, text.length - words.length);
      previous = child;
    });
    if (previous && previous !== children.at(-1)) markCut();
    if (previous) text += '"';
  }

  function writeChildren(block: Block): void {
    const { layout = "lines" } = block.spec;
    if (layout === "quote") {
      writeQuote(block);
      return;
    }
    let [join, between] = block === root ? ["\n\n", "\n\n"] : JOINS[layout];
    let gap = false;
    let hasChildren = false;
    for (const child of block.children) {
      const words = chosen.get(child)?.text;
      if (words === undefined) {
        gap ||= child.spec.leavesGap === true;
        continue;
      }
      text += gap ? `${join}${CUT}${between}` : join;
      offsets.set(child, text.length);
      text += words;
      writeChildren(child);
      join = between;
      gap = false;
      hasChildren = true;
    }
    if (gap && hasChildren) text += `${join}${CUT}`;
  }

  writeChildren(root);
  // Each piece is safe alone, but a tag may have been cut in two, and joined again here.
  return { text: opening + text.slice(opening.length).replace(OUR_TAG, "‹"), offsets };
}
