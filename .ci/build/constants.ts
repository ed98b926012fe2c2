import { Character, LONGEST_ANCHOR } from "../../src/bindings/alphabet.ts";
import { Category, CODE_POINTS } from "../../src/bindings/categories.ts";
import { AnchorKind, DEEPEST_ITEM, EXACT_DIGITS, SHARES, Trait, Use, WORD_SLOTS } from "../../src/bindings/engine.ts";
import { SHORTEST_WORD, STEM } from "../../src/bindings/js/words.ts";
import { Packing } from "../../src/bindings/ranks.ts";
import { buildVocabulary, CUE_TRAITS, CUE_VOICES, HINTS, Role } from "../../src/bindings/vocabulary.ts";
import {
  ColumnSlot,
  EchoSlot,
  ExtentSlot,
  HEADER_BYTES,
  ItemSlot,
  LiftedSlot,
} from "../../src/bindings/wasm/exports.ts";
import { WeightSlot } from "../../src/bindings/weights.ts";

/** The numbers that the kernel and the bindings share, as AssemblyScript, so that none is written twice. */
export function kernelConstants(): string {
  const LONGEST_CUE_BYTES = Math.max(...Array.from(buildVocabulary().keys(), (word) => Buffer.byteLength(word)));
  const enums = Object.entries({
    AnchorKind,
    Category,
    Character,
    ColumnSlot,
    EchoSlot,
    ExtentSlot,
    ItemSlot,
    LiftedSlot,
    Packing,
    Role,
    Trait,
    Use,
    WeightSlot,
  }).map(
    ([name, members]) => `export const enum ${name} { ${Object.entries(members).map((member) => member.join(" = "))} }`,
  );
  const numbers = Object.entries({
    CODE_POINTS,
    CUE_TRAITS,
    CUE_VOICES,
    DEEPEST_ITEM,
    EXACT_DIGITS,
    HEADER_BYTES,
    HINTS,
    LONGEST_ANCHOR,
    LONGEST_CUE_BYTES,
    SHARES,
    SHORTEST_WORD,
    STEM,
    WORD_SLOTS,
  }).map(([name, value]) => `export const ${name}: u32 = ${value};`);
  return [...enums, ...numbers, ""].join("\n");
}
