// Takes docs/preview.png again: npm run preview:screenshot
import { fileURLToPath } from "node:url";
import { untilIdle, withPreview } from "./browser.ts";

const PICTURE = fileURLToPath(new URL("../../docs/preview.png", import.meta.url));
/** Small enough that the sample loses something. */
const BUDGET = "1200";

await withPreview(async (browser, url) => {
  const page = await browser.newPage({ viewport: { width: 1280, height: 860 } });
  await page.goto(url);
  await page.getByRole("button", { name: "Open the sample" }).click();
  await page.getByLabel("Exact number of tokens").fill(BUDGET);
  await untilIdle(page);
  await page
    .locator("#packet .line[data-mark=kept]", { hasText: /^user / })
    .first()
    .click();
  await page.locator("#conversation [aria-selected=true]").waitFor();
  await page.locator("#inspector dl").waitFor();
  await page.getByRole("heading", { name: "ContextLedger" }).click();
  await page.screenshot({ path: PICTURE });
});
