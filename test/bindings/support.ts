import fc from "fast-check";
import { AnchorKind, Trait, Voice } from "../../src/bindings/engine.ts";
import { buildVocabulary } from "../../src/bindings/vocabulary.ts";

export const ENGINE_NAMES = ["wasm", "js"] as const;

/** FUZZ_RUNS and FUZZ_SEED turn the quick slice into a long run. See docs/kernel.md. */
export const fuzzing = (runs) => ({
  seed: Number(process.env.FUZZ_SEED ?? 20_261),
  numRuns: Number(process.env.FUZZ_RUNS ?? runs),
});

const all = (table, value) => Object.fromEntries(Object.keys(table).map((name) => [name, value]));

export const NO_WEIGHTS = {
  mention: all(Voice, 0),
  halfLife: 10,
  anchor: all(AnchorKind, 100),
  voice: all(Voice, 0),
  trait: all(Trait, 0),
  recency: 0,
  anchorCap: 1000,
  lineAnchorCap: 1000,
};

export const FRAGMENTS = [
  ..."_-./\\:#@~+?=&%()[]`*|$'’ \t\r\n\n\n\0•：？éЖß×ǅʰ中😀𝐀𝐚٣²\u0301\u00a0\u0085\u2028\u3000\ufeff",
  "\ud83d",
  "\ude00",
  ..."a b f g v L A F Z 0 1 9 40 123 2345 123456 foo Bar ABC TS ERR_ test Test Benchmark do not make sure".split(" "),
  ..."http :// C: .. ... // -- ** ``` ~~~ $\u007b #L /@ ./ ../ ~/ .ts /[id] /(a)/ 1.2 .3 's 'LL 'rE".split(" "),
  ...["$ ", "- ", "# ", "1. ", "  ", "\r\n", "npm run", "`go ", "deadbee", "0123abcd", "x".repeat(60), "я".repeat(95)],
  "123e4567-e89b-12d3-a456-426614174000",
];

/** Text that is dense in all that the scan and the counter branch on. */
export const awkwardText = fc
  .array(
    fc.oneof(
      { weight: 24, arbitrary: fc.constantFrom(...FRAGMENTS) },
      { weight: 3, arbitrary: fc.constantFrom(...buildVocabulary().keys()) },
      { weight: 1, arbitrary: fc.string({ unit: "binary", maxLength: 2 }) },
    ),
    { maxLength: 60, size: "max" },
  )
  .map((fragments) => fragments.join(""));

const weight = fc.oneof(fc.integer({ min: -500, max: 500 }), fc.integer());
const weightsFor = (table) => fc.record(all(table, weight));

export const anyWeights = fc.record({
  mention: weightsFor(Voice),
  halfLife: fc.nat(100),
  anchor: weightsFor(AnchorKind),
  voice: weightsFor(Voice),
  trait: weightsFor(Trait),
  recency: weight,
  anchorCap: weight,
  lineAnchorCap: weight,
});

export const anyPassages = fc.array(
  fc.record({ text: awkwardText, voice: fc.constantFrom(...Object.values(Voice)), age: fc.nat(300) }),
  { maxLength: 8 },
);
