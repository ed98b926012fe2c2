// Looks for work that grows faster than its input.
// npm run bench:scaling -- [--scale 1] [--engine js] [--call recall] [--place user] [SHAPE…]

import { parseArgs } from "node:util";
import { runInNewContext } from "node:vm";
import type { EngineName } from "../../src/bindings/engine.ts";
import { CALLS } from "./calls.ts";
import { CROWDS } from "./crowds.ts";
import type { Request } from "./history.ts";
import { FILLERS, PLACE_NAMES, requestWith } from "./texts.ts";

const STEP = 8;
/** Linear work grows by `STEP` and quadratic work by its square. Caches and the collector blur both. */
const MOST_GROWTH = STEP * 3;
const NOISE_MILLISECONDS = 150;
const PATIENCE_MILLISECONDS = 120_000;

interface Shape {
  readonly name: string;
  readonly size: number;
  readonly make: (size: number) => Request;
}

const { values: flags, positionals: wanted } = parseArgs({
  allowPositionals: true,
  options: {
    scale: { type: "string", default: "0.04" },
    engine: { type: "string", multiple: true },
    call: { type: "string", multiple: true, default: Object.keys(CALLS) },
    place: { type: "string", multiple: true, default: PLACE_NAMES },
  },
});
const scale = Number(flags.scale);

/** The engines differ only in scanning and counting, so by default only these calls run on both. */
const ON_BOTH_ENGINES = ["compact", "countTokens"];
const trials = Object.entries(CALLS)
  .filter(([name]) => flags.call.includes(name))
  .flatMap(([name, call]) =>
    (flags.engine ?? (ON_BOTH_ENGINES.includes(name) ? ["wasm", "js"] : ["wasm"])).map((engine) => ({
      label: `${name}, ${engine}`,
      call: (request: Request) => call(request, engine as EngineName),
    })),
  );

const shapes: Shape[] = [
  ...Object.entries(FILLERS).map(([name, fill]) => ({
    name: `text: ${name}`,
    size: 2 ** 20 * scale,
    make: (size: number) => requestWith(fill(size), flags.place),
  })),
  ...Object.entries(CROWDS).map(([name, make]) => ({ name: `crowd: ${name}`, size: 100_000 * scale, make })),
].filter(({ name }) => wanted.length === 0 || wanted.some((words) => name.includes(words)));

if (!(scale > 0) || shapes.length === 0 || trials.length === 0 || flags.place.some((at) => !PLACE_NAMES.includes(at))) {
  console.error(
    `Give a scale above 0, and part of a shape's name. Calls: ${Object.keys(CALLS)}. Places: ${PLACE_NAMES}`,
  );
  process.exit(2);
}

let runs = 0;

/** CPU time, which a busy machine doesn't stretch. The first message is new each time, so that no cache helps. */
function time(call: (request: Request) => unknown, { messages, ...rest }: Request): number {
  const request: Request = { ...rest, messages: [{ role: "user", content: `Run ${runs++}` }, ...messages] };
  const before = process.cpuUsage();
  // A script's timeout can stop even a regular expression.
  runInNewContext("work()", { work: () => call(request) }, { timeout: PATIENCE_MILLISECONDS });
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

type Sizes = readonly [tiny: Request, small: Request, large: Request];

/** The tiny request only warms up. A packet quotes so little of it that its time says nothing of the next size. */
function climb(call: (request: Request) => unknown, [tiny, small, large]: Sizes): [number, string?] {
  try {
    time(call, tiny);
    const before = time(call, small);
    const limit = Math.max(NOISE_MILLISECONDS, before * MOST_GROWTH);
    let taken = time(call, large);
    if (taken > limit) taken = Math.min(taken, time(call, large));
    return taken > limit ? [taken, `${before.toFixed(0)} ms, then ${taken.toFixed(0)} ms`] : [taken];
  } catch (error) {
    return [0, String(error)];
  }
}

let faults = 0;
for (const { name, size, make } of shapes) {
  const smallerBy = (factor: number): Request => make(Math.ceil(size / factor));
  const requests: Sizes = [smallerBy(STEP ** 2), smallerBy(STEP), smallerBy(1)];
  let slowest = { milliseconds: 0, label: "" };
  for (const { label, call } of trials) {
    const [milliseconds, fault] = climb(call, requests);
    if (milliseconds > slowest.milliseconds) slowest = { milliseconds, label };
    if (fault === undefined) continue;
    faults++;
    console.log(`FAULT ${name} (${label}): ${fault}`);
  }
  console.log(`${name.padEnd(44)} slowest ${slowest.milliseconds.toFixed(0).padStart(6)} ms (${slowest.label})`);
}
console.log(
  `${shapes.length} shapes, ${faults} faults: ${STEP} times the input may take ${MOST_GROWTH} times the time`,
);
process.exitCode = faults === 0 ? 0 : 1;
