import type { Engine } from "../engine.ts";
import { createCounter } from "./count.ts";
import { findEchoes } from "./echoes.ts";
import { measureValue, parseValue, readItems } from "./json.ts";
import { score } from "./rank.ts";
import { scan } from "./scan.ts";

/** The kernel's twin in TypeScript, for runtimes without WebAssembly. */
export function createJsEngine(): Engine {
  return { name: "js", scan, findEchoes, score, measureValue, parseValue, readItems, countTokens: createCounter() };
}
