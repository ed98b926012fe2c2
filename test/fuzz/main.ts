// npm run fuzz -- [COUNT] [SEED]: checks the inputs of seeds SEED to SEED + COUNT - 1, so a count of 1 repeats a finding.
import { runInNewContext } from "node:vm";
import { fuzz, targetOf } from "./targets.ts";

const HANG_MILLISECONDS = 60_000;
const BATCH = 100;

const [count = 1_000_000, first = 0] = process.argv.slice(2).map(Number);
if (![count, first].every((number) => Number.isSafeInteger(number) && number >= 0)) {
  console.error("Usage: npm run fuzz -- [COUNT] [SEED]");
  process.exit(2);
}

const inputs = new Map<string, number>();
const places = new Set<string>();
let findings = 0;

function report(seed: number, error: Error) {
  findings++;
  const place = error.stack?.match(/^ +at .*/m)?.[0] ?? "";
  if (!places.has(place)) console.log(`Seed ${seed} (${targetOf(seed)}):`, error);
  places.add(place);
}

for (let start = first; start < first + count; start += BATCH) {
  const checks: Promise<void>[] = [];
  function work() {
    for (let seed = start; seed < Math.min(start + BATCH, first + count); seed++) {
      inputs.set(targetOf(seed), (inputs.get(targetOf(seed)) ?? 0) + 1);
      checks.push(fuzz(seed).catch((error) => report(seed, error)));
    }
  }
  try {
    // A script's timeout can stop even a regular expression.
    runInNewContext("work()", { work }, { timeout: HANG_MILLISECONDS });
  } catch (error) {
    report(start + checks.length, error);
  }
  await Promise.all(checks);
  if ((start - first + BATCH) % 50_000 === 0) console.error(`${start - first + BATCH} inputs, ${findings} findings`);
}

const tally = Array.from(inputs, ([target, number]) => `${number} ${target}`).join(", ");
console.log(
  `${findings} findings in ${count} inputs (${tally}), ${(process.cpuUsage().user / 1e6).toFixed(0)} s of CPU`,
);
process.exitCode = findings === 0 ? 0 : 1;
