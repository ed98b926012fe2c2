// Times the built page in Chromium: npm run bench:preview [-- LOG... --docs]. It fails if the budget slider is too slow.
import { readFileSync } from "node:fs";
import { loadavg } from "node:os";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { isGzip } from "../../src/input/gzip.ts";
import { MACHINE, writeBlocks } from "../docs.ts";
import { results } from "../gateway/table.ts";
import { median } from "../measure.ts";
import { untilIdle, withPreview } from "./browser.ts";
import { generatedLog } from "./log.ts";
import { moveSlider, scrollFrames } from "./probes.ts";

const TARGET_MS = 100;
const BUDGETS = Array.from({ length: 30 }, (_, at) => 1000 + ((at * 1300) % 7000));
const CUT_MOVES = 10;
const SCROLL = [240, 100] as const;

interface Measured {
  readonly cells: (string | number)[];
  readonly isQuick: boolean;
}

function percentile95(times: readonly number[]): number {
  return times.toSorted((a, b) => a - b)[Math.ceil(times.length * 0.95) - 1] ?? Number.NaN;
}

function spread(times: readonly number[]): string {
  return `${median(times).toFixed(0)} / ${percentile95(times).toFixed(0)}`;
}

async function timeMoves(page: Page, slider: string, values: readonly number[]): Promise<number[]> {
  const times: number[] = [];
  for (const value of values) times.push(await page.evaluate(moveSlider, [slider, value] as const));
  return times;
}

async function measure(page: Page, name: string, buffer: Buffer): Promise<Measured> {
  const start = performance.now();
  await page.setInputFiles("input[type=file]", { name, buffer, mimeType: "application/octet-stream" });
  await page.locator("#packet").waitFor();
  const opening = performance.now() - start;
  await untilIdle(page);

  const frames = await page.evaluate(scrollFrames, SCROLL);
  const budget = await timeMoves(page, "budget", BUDGETS);
  await untilIdle(page);
  const lastCut = Number(await page.locator("#cut").getAttribute("max"));
  const cuts = Array.from({ length: CUT_MOVES }, (_, at) => Math.floor(lastCut * (0.95 - at * 0.05)));
  const cut = await timeMoves(page, "cut", cuts);

  const megabytes = (isGzip(buffer) ? gunzipSync(buffer) : buffer).length / 1e6;
  const cells = [name, megabytes.toFixed(1), opening, spread(budget), spread(cut), spread(frames)];
  return { cells, isQuick: median(budget) <= TARGET_MS };
}

const { values, positionals } = parseArgs({ options: { docs: { type: "boolean" } }, allowPositionals: true });
const files = positionals.map((path) => [basename(path), readFileSync(path)] as const);
const load = loadavg()[0]?.toFixed(1);

await withPreview(async (browser, url) => {
  const measured: Measured[] = [];
  for (const [name, buffer] of [["Generated", generatedLog(4e6)] as const, ...files]) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(120_000);
    await page.goto(url);
    measured.push(await measure(page, name, buffer));
    await page.close();
  }
  const table = results(
    ["Log", "MB", "First packet", "Budget slider", "Cut slider", "Scrolling frame"],
    measured.map(({ cells }) => cells),
    { [`the budget slider's median is within ${TARGET_MS} ms`]: measured.every(({ isQuick }) => isQuick) },
  );
  const machine = `Chromium ${browser.version()} without a GPU on ${MACHINE}, with a load average of ${load} before the run`;
  const speed = `Milliseconds, as median / 95th percentile. ${machine}.\n\n${table}`;
  console.log(speed);
  if (values.docs) writeBlocks("preview.md", { speed });
});
