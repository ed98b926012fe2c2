import { readFileSync } from "node:fs";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect } from "vitest";
import { fromFetchHandler } from "../../src/http/web.ts";
import { listen } from "../../src/node/listen.ts";
import { createPreviewServer } from "../../src/preview/server.ts";
import { launchChromium, skipsBrowser } from "../support/chromium.ts";

let browser: Browser;
let server: { url: string; close(): void };
const opened: Page[] = [];
/** Errors, blocked content, and requests to any other origin. No test may end with one. */
export const complaints: string[] = [];

export function describeInChromium(name: string, suite: () => void) {
  describe.skipIf(skipsBrowser(name))(name, () => {
    beforeAll(async () => {
      browser = await launchChromium();
      const preview = await createPreviewServer({});
      const { url, close } = await listen(fromFetchHandler(preview.fetch), "127.0.0.1", 0);
      server = { url: url + preview.path, close };
    });
    afterEach(async () => {
      for (const page of opened.splice(0)) await page.context().close();
      expect(complaints.splice(0)).toEqual([]);
    });
    afterAll(async () => {
      await browser?.close();
      server?.close();
    });
    suite();
  });
}

export async function visit(url = server.url, options = {}) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ viewport: { width: 1280, height: 860 }, permissions, ...options });
  context.setDefaultTimeout(30_000);
  context.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) complaints.push(`request to ${request.url()}`);
  });
  const page = await context.newPage();
  opened.push(page);
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  await page.goto(url);
  return page;
}

export function settled(page: Page) {
  return page.locator("[data-settled=true]").waitFor();
}

export async function visitSample(options = {}) {
  const page = await visit(undefined, options);
  await page.getByRole("button", { name: "Open the sample" }).click();
  await settled(page);
  return page;
}

export function choose(page: Page, name: string, content: string | Buffer) {
  return page.setInputFiles("input[type=file]", { name, mimeType: "text/plain", buffer: Buffer.from(content) });
}

/** Waits for an element's text to meet the matcher that follows. */
export function textOf(page: Page, selector: string) {
  return expect.poll(() => page.locator(selector).first().textContent(), { timeout: 30_000 });
}

export async function download(page: Page, subject: string) {
  if (!(await page.locator("#exports").isVisible())) await page.getByRole("button", { name: "Export" }).click();
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: `Download ${subject}` }).click(),
  ]);
  return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
}
