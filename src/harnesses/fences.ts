import type { Span } from "../span.ts";

export interface FencedBlock extends Span {
  readonly language: string;
  readonly code: string;
}

const FENCE = /^ {0,3}(`{3,20}|~{3,20})([^`\n]{0,200})$/gm;

/** Markdown's fenced code blocks, fences included in their spans. A fence that is never closed makes none. */
export function fencedBlocks(text: string): FencedBlock[] {
  const blocks: FencedBlock[] = [];
  let open: { start: number; codeStart: number; fence: string; language: string } | undefined;
  for (const { 0: line, 1: fence = "", 2: info = "", index } of text.matchAll(FENCE)) {
    const language = info.trim();
    if (open === undefined) open = { start: index, codeStart: index + line.length + 1, fence, language };
    else if (language === "" && fence.startsWith(open.fence)) {
      const code = text.slice(open.codeStart, index - 1);
      blocks.push({ start: open.start, end: index + line.length, language: open.language, code });
      open = undefined;
    }
  }
  return blocks;
}
