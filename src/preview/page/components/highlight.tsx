import type { ComponentChild } from "preact";
import { patternFor } from "../../pattern.ts";

/** The text with each match of the query marked. */
export function highlight(text: string, query: string): ComponentChild[] {
  if (query.trim() === "") return [text];
  const pieces: ComponentChild[] = [];
  let copied = 0;
  for (const { 0: match, index } of text.matchAll(patternFor(query))) {
    pieces.push(text.slice(copied, index), <mark>{match}</mark>);
    copied = index + match.length;
  }
  return [...pieces, text.slice(copied)];
}
