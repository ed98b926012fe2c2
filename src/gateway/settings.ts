import { loopOptions } from "../compact/limits.ts";
import { ContextLedgerError } from "../errors.ts";
import type { Options } from "../options.ts";
import { getPolicy } from "../rank/policies.ts";
import { IS_WORKERD } from "../runtime.ts";
import { byModel } from "./by-model.ts";
import type { MiddlewareOptions } from "./options.ts";

const MEBIBYTE = 2 ** 20;
/** The most that Anthropic accepts in one request, or what a Worker's 128 MB have room for (bench/gateway/isolate.ts). */
const DEFAULT_MAX_BODY_BYTES = (IS_WORKERD ? 8 : 32) * MEBIBYTE;
const WORKER_MAX_VALUES = 130_000;
const DEFAULT_MAX_MEMORY_BYTES = (IS_WORKERD ? 64 : 256) * MEBIBYTE;

/** The options, checked and completed once, so that a mistake shows at start-up and not in each request. */
export interface Settings {
  readonly shadow: boolean;
  readonly recall: boolean;
  readonly maxBodyBytes: number;
  /** Most JSON values in a body, where that is fewer than `compact` takes. */
  readonly maxValues?: number;
  /** The two halves of `maxMemoryBytes`. */
  readonly cacheBytes: number;
  readonly inFlightBytes: number;
  /** A further quarter, which only answers with pictures or sound take. */
  readonly answerBytes: number;
  readonly fog: Pick<Options, "fogLedgerPath" | "fogSink" | "fogSignals">;
  /** The other options of `compact`, with the thresholds of the request's model. */
  optionsFor(model: string | undefined): Options;
}

export function settle(given: Omit<MiddlewareOptions, "log">): Settings {
  const { models = {}, shadow = false, recall = true, fogLedgerPath, fogSink, fogSignals, ...rest } = given;
  const { maxBodyBytes = DEFAULT_MAX_BODY_BYTES, maxMemoryBytes = DEFAULT_MAX_MEMORY_BYTES, ...shared } = rest;
  if (shared.policy !== undefined) getPolicy(shared.policy);
  const usual = loopOptions(shared);
  const profileFor = byModel(
    Object.entries(models).map(([name, thresholds]) => [name, profileOf(name, { ...shared, ...thresholds })] as const),
  );
  return {
    shadow,
    recall,
    maxBodyBytes,
    maxValues: IS_WORKERD ? WORKER_MAX_VALUES : undefined,
    cacheBytes: Math.floor(maxMemoryBytes / 2),
    inFlightBytes: Math.ceil(maxMemoryBytes / 2),
    answerBytes: Math.ceil(maxMemoryBytes / 4),
    fog: { fogLedgerPath, fogSink, fogSignals },
    optionsFor: (model) => profileFor(model) ?? usual,
  };
}

function profileOf(name: string, options: Options): Options {
  try {
    return loopOptions(options);
  } catch (error) {
    throw new ContextLedgerError("invalid-option", `${(error as Error).message} (for the model "${name}")`);
  }
}
