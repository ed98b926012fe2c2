import type { Span } from "../span.ts";
import type { JsonParser } from "../transcript/json.ts";

export type EngineName = "wasm" | "js";

/** Who produced a passage. A call is two passages: what it aims at (`call`) and the text that it writes (`edit`). */
export const Voice = { user: 0, agent: 1, call: 2, edit: 3, result: 4, summary: 5, injected: 6 } as const;
export type VoiceName = keyof typeof Voice;

export const AnchorKind = {
  path: 0,
  symbol: 1,
  test: 2,
  command: 3,
  branch: 4,
  hash: 5,
  ticket: 6,
  url: 7,
  configKey: 8,
  version: 9,
  errorCode: 10,
} as const;
export type AnchorKindName = keyof typeof AnchorKind;

/**
 * Bits that describe a line: its shape first, then the cues among its words. A fence, or a line inside one, has no
 * Markdown shape and is no lead-in or question. Cues are looked for in prose only, not in a call, an edit or a result.
 */
export const Trait = {
  heading: 1 << 0,
  listItem: 1 << 1,
  tableRow: 1 << 2,
  /** Opens or closes a fenced block. */
  fence: 1 << 3,
  /** Lies inside a fenced block. */
  code: 1 << 4,
  indented: 1 << 5,
  /** Ends in a colon, so it introduces what follows. */
  leadIn: 1 << 6,
  question: 1 << 7,
  /** A blank line, or the start of the passage, comes just before it. */
  opensParagraph: 1 << 8,
  /** The same trimmed text stands on an earlier line of this scan. */
  repeat: 1 << 9,
  ruleCue: 1 << 10,
  decisionCue: 1 << 11,
  reasonCue: 1 << 12,
  failureCue: 1 << 13,
  findingCue: 1 << 14,
  intentCue: 1 << 15,
} as const;
export type TraitName = keyof typeof Trait;

/** More bits in the traits of a line of prose, which weigh nothing: it holds one of the `HINT_WORDS` of that name. */
export const Hint = { choice: 1 << 16, recantation: 1 << 17, options: 1 << 18, secret: 1 << 19 } as const;

export interface Passage {
  readonly text: string;
  readonly voice: (typeof Voice)[VoiceName];
  /** Steps between this passage and the end of the history. */
  readonly age: number;
}

/** A policy's weights. All are integers, so that both engines agree to the last digit. */
export interface Weights {
  /** What a mention adds to an anchor's heat, once per passage, before it fades with age. */
  readonly mention: Readonly<Record<VoiceName, number>>;
  /** The age at which a mention or a line's recency counts half: each fades as `halfLife / (halfLife + age)`. */
  readonly halfLife: number;
  /** An anchor's score is its heat times this, in percent. */
  readonly anchor: Readonly<Record<AnchorKindName, number>>;
  /** A line's score is its voice, its traits, its faded recency and its anchors' scores, each capped, added up. */
  readonly voice: Readonly<Record<VoiceName, number>>;
  readonly trait: Readonly<Record<TraitName, number>>;
  readonly recency: number;
  /** The most that one anchor, and that all its anchors together, can add to a line. */
  readonly anchorCap: number;
  readonly lineAnchorCap: number;
}

/** Columns, one row per non-blank line. Offsets are UTF-16, into the passage's text, less ASCII space at the ends. */
export interface Lines {
  readonly start: Uint32Array;
  readonly end: Uint32Array;
  readonly traits: Uint32Array;
  readonly score: Int32Array;
  /** Line `i` holds mentions `firstMention[i]` up to `firstMention[i + 1]`. */
  readonly firstMention: Uint32Array;
}

/** One row per occurrence of an anchor. A path's span includes its line range, such as `:40-88`. */
export interface Mentions {
  readonly start: Uint32Array;
  readonly end: Uint32Array;
  readonly anchor: Uint32Array;
}

/** One row per distinct anchor, in order of first mention. A path is the same anchor whatever its line range. */
export interface Anchors {
  readonly kind: Uint8Array;
  readonly score: Int32Array;
  /** Bit `1 << voice` is set for each voice that used it. */
  readonly voices: Uint8Array;
  /** How many passages mention it. */
  readonly uses: Uint32Array;
  readonly lastMention: Uint32Array;
}

export interface Scan {
  /** Passage `i` holds lines `firstLine[i]` up to `firstLine[i + 1]`. */
  readonly firstLine: Uint32Array;
  readonly lines: Lines;
  readonly mentions: Mentions;
  readonly anchors: Anchors;
}

/** Words are known by so few bits that a typed array can be their table. A collision only makes one look familiar. */
export const WORD_SLOTS: number = 1 << 16;
/** An echo is given in eighths. */
export const SHARES = 8;

/** What a wording tells of its words: that they were said, that the work at hand has them, or nothing. */
export const Use = { said: 0, atHand: 1, aside: 2 } as const;

/** A text whose spans are to be compared with all others, each as one row. */
export interface Wording {
  readonly text: string;
  readonly spans: readonly Span[];
  /** Its place in the conversation. Those that were said come in rising order, from 1. */
  readonly place: number;
  readonly use: (typeof Use)[keyof typeof Use];
}

/** Columns, one row per span. An echo is a share of the span's words, with rare words counting for more. */
export interface Echoes {
  /** Row `i` has the slots `words[firstWord[i]]` up to `words[firstWord[i + 1]]`. */
  readonly words: Uint16Array;
  readonly firstWord: Uint32Array;
  /** Said again at a later place. */
  readonly later: Uint8Array;
  /** Not said before. */
  readonly first: Uint8Array;
  readonly atHand: Uint8Array;
}

/** Where a JSON value ends, and what parsing it would take. */
export interface Extent {
  /** The comma, colon or closing bracket after it, or the end of the bytes. */
  readonly end: number;
  readonly depth: number;
  /** About how many it holds: its commas and opening brackets outside strings. */
  readonly values: number;
  /** One with an exponent or more than `EXACT_DIGITS`, which a double may not hold. */
  readonly hasLongNumber: boolean;
}

export const EXACT_DIGITS = 15;

/** Items of an array, with what parsing them gave. */
export interface Items {
  readonly extents: readonly Extent[];
  readonly parsed: readonly unknown[];
}

/** `readItems` stops before one that is nested deeper. */
export const DEEPEST_ITEM = 64;

/** Both engines give equal results for equal input. What they return is the caller's to keep. */
export interface Engine {
  readonly name: EngineName;
  /** Splits passages into lines, extracts their anchors and scores both. */
  scan(passages: readonly Passage[], weights: Weights): Scan;
  /** Splits spans into words, and finds who else has them. */
  findEchoes(wordings: readonly Wording[]): Echoes;
  /** Each row's weighted sum. `features` holds the rows end to end, each as wide as `weights`. */
  score(features: Uint8Array, weights: Int16Array): Int32Array;
  /** Finds the end of the value that starts at an offset, without checking it. */
  measureValue(json: Uint8Array, start: number): Extent;
  /** Gives what `parse` would make of the decoded bytes. It recurses, so measure the value's depth first. */
  parseValue(json: Uint8Array, parse: JsonParser): unknown;
  /**
   * Measures and parses the items that open a stretch of an array. How many is up to the engine, and it gives none
   * where they are not JSON.
   */
  readItems(json: Uint8Array): Items;
  /** The exact o200k_base count. Special tokens count as ordinary text. */
  countTokens(text: string): number;
}
