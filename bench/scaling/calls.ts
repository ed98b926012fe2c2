import type { EngineName } from "../../src/bindings/engine.ts";
import { buildPacket, compact, countTokens, measureFog, recall } from "../../src/index.ts";
import type { Request } from "./history.ts";

/** Every public way in, with whatever is built lazily asked for. */
export const CALLS: Readonly<Record<string, (request: Request, engine: EngineName) => unknown>> = {
  buildPacket: (request, engine) => buildPacket(request, { engine }).receipt.events,
  compact: (request, engine) => compact(request, { engine, budget: 1000 }).receipt.tokensBefore,
  "compact in a loop": (request, engine) => compact(request, { engine, budget: 1000, trigger: 2000 }),
  recall: (request, engine) => recall(request, "error in src/file1.ts load_1 a", { engine }),
  countTokens: ({ messages }, engine) => countTokens(JSON.stringify(messages), { engine }),
  measureFog: (request) => {
    const half = request.messages.length >> 1;
    const messages = request.messages.toSpliced(half, 0, {
      role: "user",
      content: "",
      ...{ compaction: { reset: true } },
    });
    return measureFog({ ...request, messages });
  },
};
