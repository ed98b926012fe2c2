import type { Browser, Page } from "playwright-core";
import { fromFetchHandler } from "../../src/http/web.ts";
import { listen } from "../../src/node/listen.ts";
import { createPreviewServer } from "../../src/preview/server.ts";
import { launchChromium } from "../../test/support/chromium.ts";

/** Serves the built page on loopback for as long as `work` has Chromium. */
export async function withPreview(work: (browser: Browser, url: string) => Promise<void>): Promise<void> {
  const browser = await launchChromium();
  const preview = await createPreviewServer({});
  const server = await listen(fromFetchHandler(preview.fetch), "127.0.0.1", 0);
  try {
    await work(browser, server.url + preview.path);
  } finally {
    await browser.close();
    server.close();
  }
}

export async function untilIdle(page: Page): Promise<void> {
  await page.locator("[data-settled=true] #names-chart[aria-busy=false]").waitFor();
}
