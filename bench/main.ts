// Times the built package against its rivals, and writes the tables of docs/performance.md: npm run bench [FILE…]
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join, resolve } from "node:path";
import { ContextLedgerError } from "../src/errors.ts";
import { findChromium, NO_CHROMIUM } from "../test/support/chromium.ts";
import { tenfold } from "./speed/growth.ts";
import { fileInput, generatedInput, type Input } from "./speed/input.ts";
import { report } from "./speed/report.ts";
import { type Results, type RuntimeTimes, ratio } from "./speed/results.ts";
import { openChromium } from "./speed/runtimes/chromium.ts";
import { callInNode, node } from "./speed/runtimes/node.ts";
import { ROOT, type Runtime } from "./speed/runtimes/runtime.ts";
import { openWorkerd } from "./speed/runtimes/workerd.ts";
import { Name } from "./speed/suite/names.ts";
import type { Times } from "./speed/suite/race.ts";

const PAGE = "docs/performance.md";
const TABLES = /(?<=<!-- npm run bench writes from here -->\n).*(?=<!-- to here -->)/s;
/** One process's figure can lie a third from the next one's. */
const COLD_RACES = 9;
const SETTLED_RACES = 3;

/** Each in a process of its own, the best first. */
async function repeatRace(name: string, count: number, body: string): Promise<Times[]> {
  const races: Times[] = [];
  while (races.length < count) races.push(await callInNode("suite/suite.ts", name, body));
  return races.sort((a, b) => ratio(a, Name.wasm, Name.json) - ratio(b, Name.wasm, Name.json));
}

async function measure({ name, conversation }: Input, loads: ReadonlyMap<Runtime, Times>): Promise<Results> {
  const body = JSON.stringify(conversation);
  const times: Record<string, RuntimeTimes> = {};
  for (const [runtime, load] of loads) {
    console.error(`Timing ${name} in ${runtime.name}`);
    times[runtime.name] = { load, ...(await runtime.suite(body)) };
  }
  console.error("Timing the cold job again");
  const coldRaces = await repeatRace("runCold", COLD_RACES, body);
  const settledRaces = await repeatRace("runSettled", SETTLED_RACES, body);
  times[node.name] = { ...(times[node.name] as RuntimeTimes), cold: coldRaces[COLD_RACES >> 1] as Times };
  console.error("Timing ten times the input, and profiling");
  const memoryFor = (request: string): Promise<number> => callInNode("growth.ts", "megabytesAdded", request);
  return {
    name,
    bytes: Buffer.byteLength(body),
    messages: conversation.messages.length,
    times,
    coldRaces,
    settled: settledRaces[SETTLED_RACES >> 1] as Times,
    afterCollection: await callInNode("idle.ts", "timeAfterCollection", body),
    milliseconds: await callInNode("growth.ts", "timeGrowth", body),
    megabytes: [await memoryFor(body), await memoryFor(JSON.stringify(tenfold(conversation)))],
    stages: await callInNode("profile.ts", "profileStages", body),
  };
}

function describeMachine(runtimes: readonly Runtime[]): string {
  const versions = new Intl.ListFormat("en-GB").format(runtimes.map(({ name, version }) => `${name} ${version}`));
  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model.trim()} (${process.platform} ${process.arch})`;
  const missing = findChromium() === undefined ? " Chromium was not installed." : "";
  return `Measured on ${machine},\nin ${versions}.${missing}\n`;
}

// Leaving by `exit` removes the scratch folders.
process.once("SIGINT", () => process.exit(130));

const runtimes = [node];
try {
  const inputs: Input[] = [];
  // npm runs scripts from the package's root, and INIT_CWD is where it was called.
  for (const file of process.argv.slice(2)) inputs.push(await fileInput(resolve(process.env.INIT_CWD ?? ".", file)));
  if (inputs.length === 0) inputs.push(generatedInput());

  runtimes.push(await openWorkerd());
  if (findChromium() === undefined) console.error(`${NO_CHROMIUM}. Its columns are left out.`);
  else runtimes.push(await openChromium());

  const loads = new Map<Runtime, Times>();
  for (const runtime of runtimes) {
    console.error(`Timing the load in ${runtime.name}`);
    loads.set(runtime, await runtime.load());
  }
  const sections = [describeMachine(runtimes)];
  for (const input of inputs) sections.push(report(await measure(input, loads)));

  const tables = `\n${sections.join("\n")}\n`;
  console.log(tables);
  const page = join(ROOT, PAGE);
  writeFileSync(
    page,
    readFileSync(page, "utf8").replace(TABLES, () => tables),
  );
  console.error(`Wrote these tables to ${PAGE}.`);
} catch (error) {
  if (!(error instanceof ContextLedgerError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
} finally {
  for (const runtime of runtimes) await runtime.close();
}
