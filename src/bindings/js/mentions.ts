import { ALPHABET, ALPHANUMERIC, Character, LETTER, LONGEST_ANCHOR, UNUSUAL_AFTER, WORD } from "../alphabet.ts";
import { AnchorKind } from "../engine.ts";
import { classAt, skip } from "./characters.ts";
import { Column } from "./tables.ts";
import { findInWord } from "./word.ts";

const BACKTICK = 0x60;
const SLASH = 0x2f;
/** A route's parameter or group inside a path, as in `app/[id]/page.tsx`. */
const ROUTE_PART = /[[(]{1,2}[\w.-]{1,40}[\])]{1,2}(?=[/.])/y;

/** Takes in what belongs to a word without being made of word characters: route parts, a URL's query, a call's `(`. */
function extendWord(line: string, start: number, runEnd: number): number {
  let end = runEnd;
  while (line.charCodeAt(end - 1) === SLASH) {
    ROUTE_PART.lastIndex = end;
    if (!ROUTE_PART.test(line)) break;
    end = skip(line, ROUTE_PART.lastIndex, WORD);
  }
  if (classAt(line, end) & Character.urlOnly && line.startsWith("://", skip(line, start, LETTER))) {
    return skip(line, end, WORD | Character.urlOnly);
  }
  return line.startsWith("(", end) ? end + 1 : end;
}

/** A program's name and a space, but not `key: value`, `name = value` or a template. */
function isCommand(text: string): boolean {
  if (text.length > LONGEST_ANCHOR || !(classAt(text, 0) & Character.lower || text.startsWith("./"))) return false;
  const nameEnd = skip(text, 0, WORD);
  if (text.charAt(nameEnd - 1) === ":" || text.charAt(nameEnd + 1) === "=") return false;
  return text.startsWith(" ", nameEnd) && !text.endsWith(" ") && !text.includes("${");
}

/** Collects the mentions of one scan, and numbers the anchors that they name. */
export class MentionFinder {
  readonly start: Column = new Column();
  readonly end: Column = new Column();
  readonly anchor: Column = new Column();
  readonly kinds: number[] = [];
  readonly #anchors = new Map<string, number>();
  /** Each distinct word is taken apart once, into triples of start, end and anchor. */
  readonly #words = new Map<string, number[]>();

  readLine(line: string, offset: number): void {
    if (line.startsWith("$ ")) this.#readCommand(line.slice(2), offset + 2);
    let closingBacktick = -1;
    for (let index = 0; index < line.length; ) {
      const unit = line.charCodeAt(index);
      if ((ALPHABET[unit] as number) & WORD) {
        index = this.#readWord(line, index, offset);
        continue;
      }
      if (unit === BACKTICK && index > closingBacktick) {
        closingBacktick = line.indexOf("`", index + 1);
        if (closingBacktick > 0) this.#readCommand(line.slice(index + 1, closingBacktick), offset + index + 1);
      }
      index++;
    }
  }

  /** Mentions `first` up to `end` again, `shift` units further on. */
  copy(first: number, end: number, shift: number): void {
    for (let mention = first; mention < end; mention++) {
      this.#add(this.start.at(mention) + shift, this.end.at(mention) + shift, this.anchor.at(mention));
    }
  }

  #readCommand(text: string, start: number): void {
    if (isCommand(text)) this.#add(start, start + text.length, this.#anchorFor(text, AnchorKind.command));
  }

  #readWord(line: string, start: number, offset: number): number {
    let unusual = 0;
    let end = start;
    for (let previous = 0; end < line.length; end++) {
      const unit = line.charCodeAt(end);
      const current = (ALPHABET[unit] as number) & WORD;
      if (current === 0) break;
      unusual |= unit === SLASH ? previous & ALPHANUMERIC : (UNUSUAL_AFTER[previous] as number) & current;
      previous = current;
    }
    if (unusual === 0) return end;
    end = extendWord(line, start, end);
    if (end - start > LONGEST_ANCHOR) return end;
    const triples = this.#triplesOf(line.slice(start, end));
    const base = offset + start;
    for (let at = 0; at < triples.length; at += 3) {
      this.#add(base + (triples[at] as number), base + (triples[at + 1] as number), triples[at + 2] as number);
    }
    return end;
  }

  #triplesOf(word: string): number[] {
    let triples = this.#words.get(word);
    if (triples === undefined) {
      triples = [];
      for (const { kind, start, nameEnd, end } of findInWord(word)) {
        triples.push(start, end, this.#anchorFor(word.slice(start, nameEnd), kind));
      }
      this.#words.set(word, triples);
    }
    return triples;
  }

  #anchorFor(name: string, kind: number): number {
    let anchor = this.#anchors.get(name);
    if (anchor === undefined) {
      anchor = this.kinds.push(kind) - 1;
      this.#anchors.set(name, anchor);
    }
    return anchor;
  }

  #add(start: number, end: number, anchor: number): void {
    this.start.push(start);
    this.end.push(end);
    this.anchor.push(anchor);
  }
}
