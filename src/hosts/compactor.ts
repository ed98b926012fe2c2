import * as z from "zod/mini";
import type { CompactResult } from "../compact/compact.ts";
import { compactAs } from "../compact/compact.ts";
import { loopOptions } from "../compact/limits.ts";
import { RECALL_TOOL_DESCRIPTION } from "../compact/recall/tool.ts";
import { type Options, optionsSchema, parseWith } from "../options.ts";
import { getPolicy } from "../rank/policies.ts";
import { describeFailure } from "./failure.ts";

export interface MiddlewareOptions extends Options {
  /** Called when the cut moves, with the packet and its receipt. */
  readonly onCompaction?: (result: Pick<CompactResult, "packet" | "receipt">) => void;
  /** Called once for each distinct problem. The default is `console.warn`. */
  readonly onWarning?: (message: string) => void;
}

/** A request in the AI SDK's language-model form. */
interface ModelCall {
  readonly prompt: readonly unknown[];
  readonly maxOutputTokens?: number;
  readonly tools?: readonly { readonly name?: string; readonly description?: string }[];
}

const PASSED_ON = "The request was sent as it is.";

const callback = z.optional(
  z.custom<(value: unknown) => void>((value) => typeof value === "function", "expected a function"),
);
const middlewareSchema = z.extend(optionsSchema, { onCompaction: callback, onWarning: callback });

/** What the library middlewares share. Wrong options throw at once; after that, nothing does. */
export class Compactor {
  readonly #options: Options;
  readonly #listeners: MiddlewareOptions;
  readonly #warned = new Set<string>();

  constructor(given: MiddlewareOptions | undefined) {
    const { onCompaction, onWarning = console.warn, ...options } = parseWith(middlewareSchema, given);
    getPolicy(options.policy);
    this.#options = loopOptions({ ...options, note: options.note ?? true });
    this.#listeners = { onCompaction, onWarning };
  }

  /** The rewritten call, or nothing where the original should be sent. */
  compact<Call extends ModelCall>(call: Call, model?: Pick<Options, "model" | "window">): Call | undefined {
    // The caller chooses the tool's name, so it is known by its description.
    const registered = call.tools?.find(({ description }) => description === RECALL_TOOL_DESCRIPTION);
    const recallTool = this.#options.recallTool ?? registered?.name;
    const { status, request, packet, receipt } = compactAs("ai-sdk", call, {
      ...model,
      ...this.#options,
      recallTool,
    });
    if (status === "cannot-fit") this.#warn(`The request can't be cut to ${receipt.budget} tokens. ${PASSED_ON}`);
    for (const { message } of receipt.warnings) this.#warn(message);
    if (receipt.movedCut) this.#listeners.onCompaction?.({ packet, receipt });
    return request !== call ? request : undefined;
  }

  failOpen<Request>(original: Request, rewrite: () => Request | undefined): Request {
    try {
      return rewrite() ?? original;
    } catch (error) {
      this.#warn(describeFailure(error, PASSED_ON));
      return original;
    }
  }

  #warn(message: string): void {
    if (this.#warned.has(message)) return;
    this.#warned.add(message);
    this.#listeners.onWarning?.(`context-ledger: ${message}`);
  }
}
