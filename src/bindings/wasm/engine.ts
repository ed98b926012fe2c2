import { ContextLedgerError } from "../../errors.ts";
import type { Echoes, Engine, Wording } from "../engine.ts";
import { countTokens, prepareCounter } from "./count.ts";
import { findEchoes } from "./echoes.ts";
import { Instance } from "./instance.ts";
import { measureValue, parseValue } from "./json.ts";
import { score } from "./rank.ts";
import { prepareScan, scan } from "./scan.ts";

/** WebAssembly memory never shrinks, so an instance that grew past this is let go. */
const MOST_IDLE_BYTES = 32 << 20;

function failure(cause: unknown): ContextLedgerError {
  return cause instanceof Error && cause.message.includes("out of memory")
    ? new ContextLedgerError("limit-exceeded", "The input needs more memory than WebAssembly can have here", { cause })
    : new ContextLedgerError("engine-failure", 'The WASM engine failed; the engine "js" gives equal results', {
        cause,
      });
}

/** Runs one job on an instance of its own, which is prepared at first use and replaced after a trap. */
function onInstance<First, Second, Result>(
  module: WebAssembly.Module,
  prepare: (instance: Instance) => void,
  job: (instance: Instance, first: First, second: Second) => Result,
): (first: First, second: Second) => Result {
  let idle: Instance | undefined;
  return (first, second) => {
    let instance = idle;
    idle = undefined;
    try {
      if (instance === undefined) {
        instance = new Instance(module);
        prepare(instance);
      }
      const result = job(instance, first, second);
      if (instance.memoryBytes <= MOST_IDLE_BYTES) idle = instance;
      return result;
    } catch (cause) {
      throw failure(cause);
    }
  };
}

/** Each job has its own instance, so an outsized scan doesn't cost the counter its tables. */
export function createWasmEngine(module: WebAssembly.Module): Engine {
  return {
    name: "wasm",
    scan: onInstance(module, prepareScan, scan),
    findEchoes: onInstance<readonly Wording[], void, Echoes>(module, () => {}, findEchoes),
    score: onInstance(module, () => {}, score),
    measureValue: onInstance(module, () => {}, measureValue),
    parseValue: onInstance(module, () => {}, parseValue),
    countTokens: onInstance<string, void, number>(module, prepareCounter, countTokens),
  };
}
