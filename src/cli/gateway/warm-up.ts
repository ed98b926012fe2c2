import type { EngineName } from "../../bindings/engine.ts";
import { compactBytes } from "../../compact/bytes/compact-bytes.ts";
import { createCache } from "../../compact/cache.ts";
import { writeBytes } from "../../gateway/payload.ts";
import { sampleRequest } from "../../sample/sample.ts";

/** Loads the tokenizer and compiles the patterns of a cut, which the first client would otherwise wait for. */
export function warmUp(engine: EngineName | undefined): void {
  compactBytes(writeBytes(sampleRequest()), { budget: 3000, trigger: "auto", engine, cache: createCache() });
}
