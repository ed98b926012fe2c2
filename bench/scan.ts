import { deepStrictEqual } from "node:assert";
import { AnchorKind, type EngineName, type Scan, Trait, Voice, type Weights } from "../src/bindings/engine.ts";
import { getEngine } from "../src/bindings/engines.ts";
import type { Input } from "./input.ts";
import { race, report } from "./measure.ts";

function each<Name extends string>(table: Record<Name, number>, weight: number): Record<Name, number> {
  return Object.fromEntries(Object.keys(table).map((name) => [name, weight])) as Record<Name, number>;
}

/** The work is the same whatever the weights are. */
const WEIGHTS: Weights = {
  mention: each(Voice, 100),
  halfLife: 30,
  anchor: each(AnchorKind, 100),
  voice: each(Voice, 100),
  trait: each(Trait, 10),
  recency: 100,
  anchorCap: 200,
  lineAnchorCap: 500,
};

/** The time includes copying the text in and the results out. Neither engine keeps anything between scans. */
export function benchScan({ passages, bytes }: Input): string {
  const scanOn = (name: EngineName) => (): Scan => getEngine(name).scan(passages, WEIGHTS);
  deepStrictEqual(scanOn("wasm")(), scanOn("js")(), "The engines' scans differ");
  const times = race({ "WASM engine": () => scanOn("wasm"), "JS engine": () => scanOn("js") }, 31);
  return report("Scan and score", times, bytes);
}
