import type { EngineName } from "../../bindings/engine.ts";
import type { Options } from "../../options.ts";
import { writePacket } from "../../packet/packet.ts";
import type { Packet } from "../../packet/receipt.ts";
import type { Transcript } from "../../transcript/transcript.ts";

const ENGINES = ["wasm", "js"] as const;
const ROUNDS = 5;

export interface Race {
  /** The median time for a whole packet, of which the engine's work is a part. */
  readonly milliseconds: Readonly<Record<EngineName, number>>;
  /** Whether the packets and the receipts' events are the same, byte for byte. */
  readonly isEqual: boolean;
  /** False where this browser can't run the kernel, so that JS raced itself. */
  readonly wasmRan: boolean;
}

function fingerprint({ text, tokens, receipt }: Packet): string {
  return JSON.stringify([text, tokens, receipt.events]);
}

/** The first round is off the clock, and the engines take turns so that a busy moment costs both alike. */
export function race(history: Transcript, options: Options): Race {
  const write = (engine: EngineName): Packet => writePacket(history, { ...options, engine });
  const [wasm, js] = [write("wasm"), write("js")];
  const times: Record<EngineName, number[]> = { wasm: [], js: [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const engine of ENGINES) {
      const start = performance.now();
      write(engine);
      times[engine].push(performance.now() - start);
    }
  }
  const median = (engine: EngineName): number => times[engine].sort((a, b) => a - b)[ROUNDS >> 1] ?? 0;
  return {
    milliseconds: { wasm: median("wasm"), js: median("js") },
    isEqual: fingerprint(wasm) === fingerprint(js),
    wasmRan: wasm.receipt.engine === "wasm",
  };
}
