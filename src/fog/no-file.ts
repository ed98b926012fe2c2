import { ContextLedgerError } from "../errors.ts";
import type { FogSink } from "../fog-sink.ts";

/** What `#fog-file` is in runtimes without a disk. On Node it is `node/fog-file.ts`. */
export function fileSink(_path: string): FogSink {
  return () => {
    throw new ContextLedgerError("invalid-option", '"fogLedgerPath" needs Node. Use "fogSink" in this runtime');
  };
}
