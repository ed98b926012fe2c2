// Memory in use after a full collection, over many calls and after an outsized one: npm run bench:memory

import { setImmediate as tick } from "node:timers/promises";
import type { EngineName } from "../src/bindings/engine.ts";
import { buildPacket, compact, countTokens, measureFog, recall } from "../src/index.ts";
import { agent, around, edit, type Request, run, times, user } from "./scaling/history.ts";

const CALLS = 10_000;
/** Enough to fill every cache, each of which is bounded. */
const WARM_UP_CALLS = 2000;
const OUTSIZED_TURNS = 10_000;
const MOST_GROWTH_MEGABYTES = 4;
/** WebAssembly memory can't shrink, and an instance is kept for the next call until it passes this size. */
const IDLE_KERNEL_MEGABYTES = 32;

let conversations = 0;

/** No two conversations share a name. */
function conversation(turns: number, linesPerResult: number): Request {
  const number = conversations++;
  const turn = (index: number): Request["messages"] => {
    const name = `load_${number}_${index}`;
    const output = times(linesPerResult, (line) => `src/${name}.ts:${line}: const value = ${name}(${line});`).join(
      "\n",
    );
    const said = agent(`I renamed ${name}, because it hid an error.`);
    return [user(`Tidy ${name}.`), run(`grep -rn ${name}`, output), edit(`src/${name}.ts`), said].flat();
  };
  // Through JSON, so that the strings are laid out as those of a real request are.
  return JSON.parse(JSON.stringify(around(times(turns, turn).flat())));
}

function callsOn(engine: EngineName): ((request: Request) => unknown)[] {
  return [
    (request) => compact(request, { engine, budget: 400, trigger: 600 }),
    (request) => compact(request, { engine, budget: 400 }),
    (request) => recall(request, "renamed error", { engine }),
    (request) => [measureFog(request), countTokens(JSON.stringify(request), { engine })],
    (request) => buildPacket(request, { engine }).receipt.events,
  ];
}

interface Usage {
  readonly heap: number;
  /** Includes the kernel's memory. */
  readonly external: number;
}

function megabytesInUse(): Usage {
  const { heapUsed, external } = process.memoryUsage();
  return { heap: heapUsed / 2 ** 20, external: external / 2 ** 20 };
}

async function collect(): Promise<Usage> {
  for (let pass = 0; pass < 3; pass++) {
    (gc as () => void)();
    await tick();
  }
  return megabytesInUse();
}

console.log(`| Engine | Warm | After ${CALLS} calls | Outsized, before collection | After it |`);
console.log("|---|--:|--:|--:|--:|");
for (const engine of ["wasm", "js"] as const) {
  const calls = callsOn(engine);
  const callOften = (count: number, make: () => Request): Usage => {
    for (let call = 0; call < count; call++) calls[call % calls.length]?.(make());
    return megabytesInUse();
  };
  const ordinary = (): Request => conversation(4, 10);
  callOften(WARM_UP_CALLS, ordinary);
  const warm = await collect();
  callOften(CALLS, ordinary);
  const steady = await collect();
  const swollen = callOften(calls.length, () => conversation(OUTSIZED_TURNS, 80));
  const recovered = await collect();

  const cells = [warm, steady, swollen, recovered].map(
    ({ heap, external }) => `${heap.toFixed(1)} + ${external.toFixed(1)}`,
  );
  console.log(`| ${[engine, ...cells].join(" | ")} |`);
  const growths = [steady.heap - warm.heap, steady.external - warm.external, recovered.heap - warm.heap];
  if (Math.max(...growths) > MOST_GROWTH_MEGABYTES) process.exitCode = 1;
  if (recovered.external - warm.external > IDLE_KERNEL_MEGABYTES) process.exitCode = 1;
}
