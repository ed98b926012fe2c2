import { Category, CODE_POINTS } from "../../src/bindings/categories.ts";

const PATTERNS: readonly (readonly [RegExp, number])[] = [
  [/[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]/u, Category.upper],
  [/[\p{Ll}\p{Lm}\p{Lo}\p{M}]/u, Category.lower],
  [/\p{L}/u, Category.letter],
  [/\p{N}/u, Category.number],
  [/\s/u, Category.space],
  [/[\r\n]/u, Category.newline],
];

/** Fixed at build time, so that a count doesn't depend on the Unicode version of the runtime that makes it. */
export function categoryRuns(): number[] {
  const runs: number[] = [];
  let length = 0;
  let current = 0;
  for (let codePoint = 0; codePoint < CODE_POINTS; codePoint++, length++) {
    const character = String.fromCodePoint(codePoint);
    let category = 0;
    for (const [pattern, bit] of PATTERNS) if (pattern.test(character)) category |= bit;
    if (category === current) continue;
    runs.push(length, current);
    length = 0;
    current = category;
  }
  return [...runs, length, current];
}
