// npm run bench:gateway [-- start memory load]. Every server that it talks to is its own, on loopback.
import { availableParallelism, cpus, loadavg } from "node:os";
import { benchLoad } from "./load.ts";
import { benchMemory } from "./memory.ts";
import { buildWorker } from "./servers.ts";
import { benchStart } from "./start.ts";
import { startEcho } from "./traffic.ts";

const SECTIONS = { start: benchStart, memory: benchMemory, load: benchLoad };
const chosen = process.argv.slice(2);
const unknown = chosen.find((name) => !Object.hasOwn(SECTIONS, name));
if (unknown !== undefined) throw new Error(`"${unknown}" is not one of ${Object.keys(SECTIONS).join(", ")}`);

console.log(`Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n`);
const upstream = await startEcho();
const gateway = await buildWorker("gateway");
for (const [name, bench] of Object.entries(SECTIONS)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  const load = loadavg()[0]?.toFixed(1);
  console.log(`${await bench(gateway, upstream.url)}\nLoad average before: ${load}\n`);
}
upstream.close();
