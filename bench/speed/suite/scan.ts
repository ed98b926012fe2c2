import {
  AnchorKind,
  type EngineName,
  type Passage,
  type Scan,
  Trait,
  Voice,
  type Weights,
} from "../../../src/bindings/engine.ts";
import { getEngine } from "../../../src/bindings/engines.ts";
import { Name } from "./names.ts";
import { type Clock, race, type Times } from "./race.ts";

function each<Key extends string>(table: Record<Key, number>, weight: number): Record<Key, number> {
  return Object.fromEntries(Object.keys(table).map((key) => [key, weight])) as Record<Key, number>;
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

/** The package doesn't export the scan, so this runs its source. Neither engine keeps anything between scans. */
export function raceScan(passages: readonly Passage[], clock: Clock): Promise<Times> {
  const scanOn = (name: EngineName) => (): Scan => getEngine(name).scan(passages, WEIGHTS);
  if (getEngine("wasm").name !== "wasm") throw new Error("WebAssembly with SIMD doesn't run here");
  if (JSON.stringify(scanOn("wasm")()) !== JSON.stringify(scanOn("js")())) throw new Error("The engines' scans differ");
  return race({ [Name.wasm]: () => scanOn("wasm"), [Name.js]: () => scanOn("js") }, { warmUp: 4, timed: 21 }, clock);
}
