import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "chrome"];
/** Left to itself, Chromium calls home as it starts. */
const QUIET_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export const NO_CHROMIUM = "No Chromium was found on PATH. Install it, or set CHROMIUM_PATH to its executable";

export function findChromium({ CHROMIUM_PATH, PATH = "" } = process.env): string | undefined {
  if (CHROMIUM_PATH) return CHROMIUM_PATH;
  return NAMES.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name))).find(existsSync);
}

export function launchChromium(): Promise<Browser> {
  const executablePath = findChromium();
  if (executablePath === undefined) throw new Error(NO_CHROMIUM);
  return chromium.launch({ executablePath, args: QUIET_FLAGS });
}

/** Without Chromium a test fails where CI is set, and elsewhere says that it was skipped. */
export function skipsBrowser(name: string): boolean {
  const skips = findChromium() === undefined && !process.env.CI;
  if (skips) process.stderr.write(`Skipped the browser tests of ${name}. ${NO_CHROMIUM}.\n`);
  return skips;
}
