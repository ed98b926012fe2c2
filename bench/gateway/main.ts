// npm run bench:gateway [-- start memory load isolate stalls --docs]. Every server that it talks to is its own, on loopback.
import { loadavg } from "node:os";
import { parseArgs } from "node:util";
import { MACHINE, writeBlocks } from "../docs.ts";
import { benchIsolate } from "./isolate.ts";
import { benchLoad } from "./load.ts";
import { benchMemory } from "./memory.ts";
import { buildWorker } from "./servers.ts";
import { benchStalls } from "./stalls.ts";
import { benchStart } from "./start.ts";
import { startEcho } from "./traffic.ts";

const SECTIONS = {
  start: benchStart,
  memory: benchMemory,
  load: benchLoad,
  isolate: benchIsolate,
  stalls: benchStalls,
};
const { values, positionals: chosen } = parseArgs({ options: { docs: { type: "boolean" } }, allowPositionals: true });
const unknown = chosen.find((name) => !Object.hasOwn(SECTIONS, name));
if (unknown !== undefined) throw new Error(`"${unknown}" is not one of ${Object.keys(SECTIONS).join(", ")}`);

const machine = `Node ${process.versions.node} on ${MACHINE}, with a load average of ${loadavg()[0]?.toFixed(1)} before the run.`;
const blocks: Record<string, string> = { machine };
console.log(`${machine}\n`);
const upstream = await startEcho();
const gateway = await buildWorker("gateway");
for (const [name, bench] of Object.entries(SECTIONS)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  blocks[name] = await bench(gateway, upstream.url);
  console.log(`${blocks[name]}\n`);
}
upstream.close();
if (values.docs) writeBlocks("gateway.md", blocks);
