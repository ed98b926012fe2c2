import { loopOptions } from "../compact/limits.ts";
import { ContextLedgerError } from "../errors.ts";
import type { Options } from "../options.ts";
import { getPolicy } from "../rank/policies.ts";
import { asRecord, asString } from "../transcript/json.ts";
import type { Log, MiddlewareOptions } from "./options.ts";
import type { Route } from "./routes.ts";
import { IS_WORKERD } from "./runtime.ts";

/** The most that Anthropic accepts in one request, or what a Worker's 128 MB have room for. */
const DEFAULT_MAX_BODY_BYTES = (IS_WORKERD ? 10 : 32) * 2 ** 20;
/** The name is the client's text, and each wildcard multiplies the work of matching it. */
const LONGEST_MODEL_NAME = 200;

/** The options, checked and completed once, so that a mistake shows at start-up and not in each request. */
export interface Settings {
  readonly shadow: boolean;
  readonly maxBodyBytes: number;
  readonly log: Log;
  readonly fog: Pick<Options, "fogLedgerPath" | "fogSink" | "fogSignals">;
  /** The other options of `compact`, with the thresholds of the request's model. */
  optionsFor(route: Route | undefined, request: unknown): Options;
}

export function settle(given: MiddlewareOptions): Settings {
  const { models = {}, shadow = false, maxBodyBytes = DEFAULT_MAX_BODY_BYTES, log = printLine, ...rest } = given;
  const { fogLedgerPath, fogSink, fogSignals, ...shared } = rest;
  if (shared.policy !== undefined) getPolicy(shared.policy);
  const usual = loopOptions(shared);
  const profiles = Object.entries(models)
    .sort(([a], [b]) => specificity(b) - specificity(a))
    .map(([name, thresholds]) => ({
      pattern: patternOf(name),
      options: profileOf(name, { ...shared, ...thresholds }),
    }));

  return {
    shadow,
    maxBodyBytes,
    fog: { fogLedgerPath, fogSink, fogSignals },
    log(entry) {
      try {
        if (log) log(entry);
      } catch {
        // A broken log mustn't cost the client its answer.
      }
    },
    optionsFor(route, request) {
      const model = (route?.model ?? asString(asRecord(request).model) ?? "").slice(0, LONGEST_MODEL_NAME);
      return profiles.find(({ pattern }) => pattern.test(model))?.options ?? usual;
    },
  };
}

function printLine(entry: object): void {
  console.log(JSON.stringify(entry));
}

/** An exact name comes first, and then the pattern that spells out the most. */
function specificity(name: string): number {
  return name.includes("*") ? name.replaceAll("*", "").length : LONGEST_MODEL_NAME + 1;
}

function patternOf(name: string): RegExp {
  return new RegExp(`^${name.replace(/[\\^$.+?()[\]{}|]/g, "\\$&").replace(/\*+/g, ".*")}$`);
}

function profileOf(name: string, options: Options): Options {
  try {
    return loopOptions(options);
  } catch (error) {
    throw new ContextLedgerError("invalid-option", `${(error as Error).message} (for the model "${name}")`);
  }
}
