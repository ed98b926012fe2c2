import { Character, LONGEST_ANCHOR } from "../../src/bindings/alphabet.ts";
import { Category, CODE_POINTS } from "../../src/bindings/categories.ts";
import { AnchorKind, Trait } from "../../src/bindings/engine.ts";
import { Packing } from "../../src/bindings/ranks.ts";
import { buildVocabulary, CUE_TRAITS, CUE_VOICES, HINTS, Role } from "../../src/bindings/vocabulary.ts";
import { ColumnSlot, ExtentSlot, HEADER_BYTES } from "../../src/bindings/wasm/exports.ts";
import { WeightSlot } from "../../src/bindings/weights.ts";

/** The numbers that the kernel and the bindings share, as AssemblyScript, so that none is written twice. */
export function kernelConstants(): string {
  const LONGEST_CUE_BYTES = Math.max(...Array.from(buildVocabulary().keys(), (word) => Buffer.byteLength(word)));
  const enums = Object.entries({
    AnchorKind,
    Category,
    Character,
    ColumnSlot,
    ExtentSlot,
    Packing,
    Role,
    Trait,
    WeightSlot,
  }).map(
    ([name, members]) => `export const enum ${name} { ${Object.entries(members).map((member) => member.join(" = "))} }`,
  );
  const numbers = Object.entries({
    CODE_POINTS,
    CUE_TRAITS,
    CUE_VOICES,
    HEADER_BYTES,
    HINTS,
    LONGEST_ANCHOR,
    LONGEST_CUE_BYTES,
  }).map(([name, value]) => `export const ${name}: u32 = ${value};`);
  return [...enums, ...numbers, ""].join("\n");
}
