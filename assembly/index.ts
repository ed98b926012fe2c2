// What the host may call. `KernelExports` in src/bindings/wasm/exports.ts is the other side.
export { countTokens, openCounter } from "./count/count";
export { findGroups, packedRanks } from "./count/ranks";
export { beginValue, scanValue } from "./json/extent";
export { liftItems, liftStrings } from "./json/skeleton";
export { limitMemory } from "./memory/arena";
export { addSpan, beginEchoes, finishEchoes, openWording } from "./rank/echoes";
export { featureRows, openFeatures, scoreFeatures } from "./rank/score";
export { defineCharacter, defineUnusual } from "./scan/alphabet";
export { beginScan, finishScan, scanPassage } from "./scan/scan";
export { WEIGHTS } from "./scan/score";
export { defineWord, openVocabulary } from "./scan/vocabulary";
export { reserveText } from "./text";
