// Times the built page in Chromium: npm run bench:preview [-- LOG...]. It fails if the budget slider is too slow.
import { readFileSync } from "node:fs";
import { loadavg } from "node:os";
import { basename } from "node:path";
import { gunzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { listen } from "../../src/gateway/node/listen.ts";
import { createPreviewServer } from "../../src/preview/server.ts";
import { isGzip } from "../../src/transcript/gzip.ts";
import { launchChromium } from "../../test/support/chromium.ts";
import { median } from "../measure.ts";
import { generatedLog } from "./log.ts";
import { moveSlider, scrollFrames } from "./probes.ts";

const TARGET_MS = 100;
const BUDGETS = Array.from({ length: 30 }, (_, at) => 1000 + ((at * 1300) % 7000));
const CUT_MOVES = 10;
const SCROLL = [240, 100] as const;

function percentile95(times: readonly number[]): number {
  return times.toSorted((a, b) => a - b)[Math.ceil(times.length * 0.95) - 1] ?? Number.NaN;
}

function spread(times: readonly number[]): string {
  return `${median(times).toFixed(0)} / ${percentile95(times).toFixed(0)}`;
}

async function untilIdle(page: Page): Promise<void> {
  await page.locator("[data-settled=true] #names-chart[aria-busy=false]").waitFor();
}

async function timeMoves(page: Page, slider: string, values: readonly number[]): Promise<number[]> {
  const times: number[] = [];
  for (const value of values) times.push(await page.evaluate(moveSlider, [slider, value] as const));
  return times;
}

async function measure(page: Page, name: string, buffer: Buffer): Promise<void> {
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
  const cells = [name, megabytes.toFixed(1), opening.toFixed(0), spread(budget), spread(cut), spread(frames)];
  console.log(`| ${cells.join(" | ")} |`);
  if (median(budget) > TARGET_MS) process.exitCode = 1;
}

const files = process.argv.slice(2).map((path) => [basename(path), readFileSync(path)] as const);
const server = await listen(await createPreviewServer({}), "127.0.0.1", 0);
const browser = await launchChromium();
console.log(`Milliseconds, as median / 95th percentile. The budget slider's target is ${TARGET_MS}.\n`);
console.log("| Log | MB | First packet | Budget slider | Cut slider | Scrolling frame |\n|---|--:|--:|--:|--:|--:|");
try {
  for (const [name, buffer] of files.length > 0 ? files : [["generated", generatedLog(4e6)] as const]) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(120_000);
    await page.goto(server.url);
    await measure(page, name, buffer);
    await page.close();
  }
  console.log(`\nChromium ${browser.version()}, load average ${loadavg()[0]?.toFixed(1)}`);
} finally {
  await browser.close();
  server.close();
}
