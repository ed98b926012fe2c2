import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Hint, Voice } from "../../src/bindings/engine.ts";
import { getEngine } from "../../src/bindings/engines.ts";
import { buildVocabulary, HINTS } from "../../src/bindings/vocabulary.ts";
import { CHOOSES, LISTS_OPTIONS, RECANTS } from "../../src/cues.ts";
import { NAME_END } from "../../src/ledger/secrets/assignments.ts";
import { CONTEXTS } from "../../src/ledger/secrets/contexts.ts";
import { KEYS } from "../../src/ledger/secrets/vendor-keys.ts";
import { ENGINE_NAMES, fuzzing, NO_WEIGHTS } from "../bindings/support.ts";

const ASSERTION = /\\b|\(\?<?[=!](?:\\.|\[(?:\\.|[^\]\\])*\]|[^()\\[]|\((?:\\.|[^()\\])*\))*\)/g;

/** All that a pattern could match if it asserted nothing about its neighbours, in any case that it allows. */
function matching({ source, ignoreCase }: RegExp): fc.Arbitrary<string> {
  const loosened = source.replace(ASSERTION, "").replace(/(?<!\[)\^|\$(?=\||$)/g, "");
  return fc
    .tuple(fc.stringMatching(new RegExp(`^(?:${loosened})$`)), fc.infiniteStream(fc.boolean()))
    .map(([text, raises]) =>
      text.replace(/./g, (letter) => (ignoreCase && raises.next().value ? letter.toUpperCase() : letter)),
    );
}

const GUARDED: [RegExp, number][] = [
  [CHOOSES, Hint.choice],
  [RECANTS, Hint.recantation],
  [LISTS_OPTIONS, Hint.options],
  [new RegExp(NAME_END.source.split("(?=")[0], "i"), Hint.secret],
  ...[...KEYS, ...CONTEXTS.map(({ pattern }) => pattern)].map((pattern): [RegExp, number] => [pattern, Hint.secret]),
];

describe.each(ENGINE_NAMES)("the %s scan", (name) => {
  const hintsIn = (text: string): number[] =>
    Array.from(
      getEngine(name).scan([{ text, voice: Voice.agent, age: 0 }], NO_WEIGHTS).lines.traits,
      (bits) => bits & HINTS,
    );

  it("finds every hint alone or inside a word, on its own line only", () => {
    for (const [word, meaning] of buildVocabulary()) {
      if (!(meaning & HINTS)) continue;
      const [before, own, after] = hintsIn(`x\né${word}é\nx`);
      expect(hintsIn(word)[0] & meaning).toBe(meaning & HINTS);
      expect([word, before, own & meaning, after]).toEqual([word, 0, meaning & HINTS, 0]);
    }
  });

  it.each(GUARDED)("hints at every match of %s", (pattern, hint) => {
    const property = fc.property(matching(pattern), (text) => hintsIn(text).some((hints) => hints & hint));
    fc.assert(property, fuzzing(500));
  });
});

it.each(CONTEXTS)("every match of $pattern holds its cue", ({ cue, pattern }) => {
  const property = fc.property(matching(pattern), (text) => new RegExp(cue).test(text.toLowerCase()));
  fc.assert(property, fuzzing(200));
});
