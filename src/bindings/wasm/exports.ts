/** The exports of assembly/index.ts. An address comes back signed. */
export interface KernelExports {
  readonly memory: WebAssembly.Memory;
  readonly WEIGHTS: WebAssembly.Global;
  limitMemory(bytes: number): void;
  reserveText(capacity: number): number;

  defineCharacter(byte: number, characterClass: number): void;
  defineUnusual(characterClass: number, followers: number): void;
  openVocabulary(words: number): void;
  defineWord(bytes: number, meaning: number): void;
  beginScan(passages: number, longestBytes: number, units: number): void;
  scanPassage(bytes: number, units: number, voice: number, age: number): void;
  finishScan(): number;

  beginValue(): number;
  scanValue(bytes: number): number;
  liftStrings(bytes: number): number;
  liftItems(bytes: number): number;

  beginEchoes(spans: number, longest: number): void;
  openWording(bytes: number): void;
  addSpan(start: number, end: number, place: number, use: number): void;
  finishEchoes(): number;

  openFeatures(rows: number, width: number): number;
  featureRows(): number;
  scoreFeatures(rows: number, width: number): number;

  openCounter(packedBytes: number, tokens: number, tokenBytes: number): number;
  packedRanks(): number;
  findGroups(): void;
  countTokens(bytes: number): number;
}

/** The order of the column headers that `finishScan` points to. */
export const ColumnSlot = {
  firstLine: 0,
  lineStart: 1,
  lineEnd: 2,
  lineTraits: 3,
  lineScore: 4,
  firstMention: 5,
  mentionStart: 6,
  mentionEnd: 7,
  mentionAnchor: 8,
  anchorKind: 9,
  anchorScore: 10,
  anchorVoices: 11,
  anchorUses: 12,
  lastMention: 13,
  count: 14,
} as const;

/** The order of the integers that `beginValue` points to. */
export const ExtentSlot = { depth: 0, values: 1, hasLongNumber: 2, count: 3 } as const;

/** The order of the addresses that `finishEchoes` points to. */
export const EchoSlot = { words: 0, firstWord: 1, later: 2, first: 3, atHand: 4, count: 5 } as const;

/** The integers that open the report of `liftStrings` and `liftItems`. The bounds of the strings follow. */
export const LiftedSlot = { skeletonStart: 0, skeletonEnd: 1, items: 2, itemCount: 3, count: 4 } as const;

/** The integers of each item that `liftItems` reports. They begin as an extent's do. */
export const ItemSlot = { end: ExtentSlot.count, tickets: ExtentSlot.count + 1, count: ExtentSlot.count + 2 } as const;

/** A header starts with two u32: the address of the column's data, and its number of rows. */
export const HEADER_BYTES = 16;
