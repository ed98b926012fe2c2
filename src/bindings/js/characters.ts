import { ALPHABET } from "../alphabet.ts";

/** The `Character` class at an offset, or none past the end. */
export function classAt(text: string, offset: number): number {
  return offset < text.length ? (ALPHABET[text.charCodeAt(offset)] as number) : 0;
}

/** The end of the run of `classes` that starts at `offset`. */
export function skip(text: string, offset: number, classes: number): number {
  let end = offset;
  while (classAt(text, end) & classes) end++;
  return end;
}
