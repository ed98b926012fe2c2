import { ContextLedgerError } from "../../errors.ts";
import type { Echoes, Engine, Items, Wording } from "../engine.ts";
import { countTokens, prepareCounter } from "./count.ts";
import { findEchoes } from "./echoes.ts";
import { Instance } from "./instance.ts";
import { measureValue, parseValue, readItems } from "./json.ts";
import { score } from "./rank.ts";
import { prepareScan, scan } from "./scan.ts";

/** WebAssembly memory never shrinks, so an instance that grew past this is let go. */
const MOST_IDLE_BYTES = 16 << 20;

function failure(cause: unknown): ContextLedgerError {
  return cause instanceof Error && cause.message.includes("out of memory")
    ? new ContextLedgerError("limit-exceeded", "The input needs more memory than WebAssembly can have here", { cause })
    : new ContextLedgerError("engine-failure", 'The WASM engine failed; the engine "js" gives equal results', {
        cause,
      });
}

type Prepare = (instance: Instance) => void;
type Job<First, Second, Result> = (instance: Instance, first: First, second: Second) => Result;

/** Runs jobs on one instance, which is made at first use and replaced after a trap. */
class Runner {
  readonly #create: () => Instance;
  #idle: Instance | undefined;

  constructor(create: () => Instance) {
    this.#create = create;
  }

  /** @param prepare Hands over the job's tables, once for each instance. */
  bind<First, Second, Result>(
    job: Job<First, Second, Result>,
    prepare?: Prepare,
  ): (first: First, second: Second) => Result {
    const prepared = new WeakSet<Instance>();
    return (first, second) => {
      try {
        const instance = this.#idle ?? this.#create();
        this.#idle = undefined;
        if (prepare && !prepared.has(instance)) {
          prepare(instance);
          prepared.add(instance);
        }
        const result = job(instance, first, second);
        if (instance.memoryBytes <= MOST_IDLE_BYTES) this.#idle = instance;
        return result;
      } catch (cause) {
        throw failure(cause);
      }
    };
  }
}

/**
 * The counter has an instance of its own, so an outsized scan doesn't cost it its tables.
 * @param mostBytes The most memory that each may have.
 */
export function createWasmEngine(module: WebAssembly.Module, mostBytes?: number): Engine {
  const create = (): Instance => new Instance(module, mostBytes);
  const reader = new Runner(create);
  const counter = new Runner(create);
  return {
    name: "wasm",
    scan: reader.bind(scan, prepareScan),
    findEchoes: reader.bind<readonly Wording[], void, Echoes>(findEchoes),
    score: reader.bind(score),
    measureValue: reader.bind(measureValue),
    parseValue: reader.bind(parseValue),
    readItems: reader.bind<Uint8Array, void, Items>(readItems),
    countTokens: counter.bind<string, void, number>(countTokens, prepareCounter),
  };
}
