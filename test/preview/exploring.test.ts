import { expect, it } from "vitest";
import { buildPacket, compact, compactionInput } from "../../src/index.ts";
import { sampleRequest } from "../../src/sample/sample.ts";
import { claudeUser, jsonLines } from "../support/logs.ts";
import { choose, describeInChromium, download, settled, textOf, visit, visitSample } from "./browser.ts";
import { compactedLog, ranCommand, SUMMARY } from "./logs.ts";

const sample = sampleRequest();
const SELECTED_ROW = "#conversation [aria-selected=true] .line";

async function visitLog(log: string) {
  const page = await visit();
  await choose(page, "log.jsonl", log);
  await settled(page);
  return page;
}

describeInChromium("exploring a compaction", () => {
  it("follows the budget, the policy, the cut and the mode", async () => {
    const page = await visitSample();
    for (const budget of [3000, 2000, 700, 1200]) await page.locator("#budget").fill(String(budget));
    await textOf(page, "#packet").toBe(buildPacket(sample, { budget: 1200 }).text);
    await page.getByLabel("Exact number of tokens").fill("1500");
    await textOf(page, "#packet").toBe(buildPacket(sample, { budget: 1500 }).text);
    await page.getByLabel("Policy").selectOption("recency");
    const options = { budget: 1500, policy: "recency" };
    await textOf(page, "#packet").toBe(buildPacket(sample, options).text);

    await page.locator("#cut").fill("20");
    const earlier = { ...sample, messages: sample.messages.slice(0, 41) };
    await textOf(page, "#packet").toBe(buildPacket(earlier, options).text);
    await page.getByLabel("Mode").selectOption("compact");
    await textOf(page, "#packet").toBe(compact(earlier, options).packet);
    await page.getByLabel("Mode").selectOption("replace");
    const prompt = compactionInput(earlier, { ...options, mode: "replace" });
    await textOf(page, "[aria-label=Result]").toContain(`${prompt.tokens.toLocaleString("en")} tokens in all`);
    expect((await download(page, "summary prompt")).text).toBe(prompt.text);
  });

  it("takes a percentage of the window, and shows the features that ranked a line", async () => {
    const page = await visitSample();
    await page.getByLabel("Exact number of tokens").fill("1%");
    const { text, receipt } = buildPacket(sample, { budget: "1%" });
    await textOf(page, "#packet").toBe(text);
    await textOf(page, ".reading").toContain(`= ${receipt.budget.toLocaleString("en")} tokens`);
    const alone = (line) => receipt.events.filter(({ packetLines }) => packetLines.includes(line)).length === 1;
    const { features, packetLines } = receipt.events.find((each) => each.features && alone(each.packetLines[0]));
    await page.locator(`#packet-${packetLines[0]}`).click();
    const listed = Object.entries(features).map(
      ([name, points]) => `${name} ${points > 0 ? "+" : "−"}${Math.abs(points)} `,
    );
    await textOf(page, ".features").toBe(listed.join(""));
  });

  it("goes from a packet line to its source, and on to what that depends on", async () => {
    const page = await visitSample();
    const { events } = buildPacket(sample).receipt;
    const event = events.find(
      ({ source, dependsOn, fate }) => source.speaker === "user" && fate === "kept" && dependsOn.length > 0,
    );
    await page.locator(`#packet-${event.packetLines[0]}`).click();
    await textOf(page, SELECTED_ROW).toBe(`kept: ${event.text}`);
    await textOf(page, "#inspector").toContain(event.reason);
    await textOf(page, "#inspector dl").toMatch(new RegExp(`Cost${event.tokens} tokens.*only from the history`));

    const needed = events.find(({ pointer }) => pointer === event.dependsOn[0]);
    await page.locator("#inspector .link").first().click();
    await textOf(page, SELECTED_ROW).toContain(needed.text);
    await textOf(page, "#packet [aria-selected=true]").toContain(needed.text);
  });

  it("says whether something survived, and pins it from the keyboard", async () => {
    const page = await visitLog(compactedLog);
    await page.keyboard.press("/");
    await page.keyboard.type("never RENAME");
    await textOf(page, "#verdict").toMatch(/^Yes/);
    await page.getByLabel("Search").fill("number 27 of");
    await textOf(page, "#verdict").toMatch(/^No\./);

    await page.locator("#conversation").focus();
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("p");
    await textOf(page, "#verdict").toMatch(/^Yes/);
    await textOf(page, SELECTED_ROW).toBe("kept: entry number 27 of the listing");
    const options = await download(page, "options");
    expect(options.name).toBe("context-ledger.json");
    await textOf(page, "#packet").toBe(buildPacket(compactedLog, JSON.parse(options.text)).text);

    await page.getByRole("button", { name: "Unpin" }).click();
    await textOf(page, "#verdict").toMatch(/^No\./);
  });

  it("draws each mark in a shape of its own, and filters by it", async () => {
    const page = await visitSample();
    const shapes = new Set();
    for (const mark of ["kept", "shortened", "superseded", "dropped"]) {
      await page.locator(`.filters [data-mark=${mark}]`).click();
      await expect
        .poll(() => page.locator(`#conversation .line:not([data-mark=${mark}])`).count(), { timeout: 30_000 })
        .toBe(0);
      const line = page.locator("#conversation .line").first();
      shapes.add(await line.evaluate((element) => getComputedStyle(element, "::before").backgroundImage));
    }
    expect(shapes.size).toBe(4);
  });

  it("draws the charts, and sets the harness's summary beside the packet for the same history", async () => {
    const page = await visitLog(compactedLog);
    await page.locator("#names-chart[aria-busy=false]").waitFor();
    expect(await page.locator("#names-chart .curve circle").count()).toBe(12);
    expect(await page.locator("#size-chart rect.fog").count()).toBe(1);
    await textOf(page, "#tokens-chart").toContain(`After ${buildPacket(compactedLog).tokens}`);

    await page.getByRole("button", { name: "Harness summary" }).click();
    await textOf(page, ".summary-text").toBe(SUMMARY);
    await textOf(page, "#packet").toBe(buildPacket(compactedLog.split("\n").slice(0, 6).join("\n")).text);
    expect(await page.getByLabel("Only in the summary").locator("li").allTextContents()).toEqual(["legacyRounding"]);
    expect(await page.getByLabel("Only in the packet").locator("li").allTextContents()).toContain("exportInvoice");
  });

  it("races the engines", async () => {
    const page = await visitSample();
    await page.getByRole("button", { name: "Race engines" }).click();
    await textOf(page, "#race").toMatch(/^WASM[\d.]+ msJS[\d.]+ msEqual output/);
  });

  it("copies and downloads what the library gives", async () => {
    const page = await visitSample();
    const { text, receipt } = buildPacket(sample);
    expect((await download(page, "packet")).text).toBe(`${text}\n`);
    expect(JSON.parse((await download(page, "receipt")).text)).toEqual(JSON.parse(JSON.stringify(receipt)));
    expect(JSON.parse((await download(page, "compacted request")).text)).toEqual(compact(sample).request);
    await page.getByRole("button", { name: "Copy packet" }).click();
    await page.getByText("Copied").waitFor();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(`${text}\n`);
  });

  it("draws only the lines in view of a long log, and reaches its last by keyboard", async () => {
    const steps = Array.from({ length: 1500 }, (_, at) => ranCommand(`c${at}`, `echo ${at}`, `output ${at}`));
    const page = await visitLog(jsonLines([claudeUser("Count."), ...steps.flat()]));
    await page.locator("#conversation").press("End");
    await textOf(page, SELECTED_ROW).toContain("output 1499");
    expect(await page.locator("#conversation .line").count()).toBeLessThan(100);
  });

  it("fits a narrow window, and follows the system's dark mode until told otherwise", async () => {
    const page = await visitSample({ viewport: { width: 340, height: 700 }, colorScheme: "dark" });
    await page.getByText("Charts").click();
    await page.locator("#packet .line[data-mark]").first().click();
    await page.locator("#inspector dl").waitFor();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(340);

    const brightness = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
    expect(await brightness()).toBeLessThan(60);
    await page.getByRole("button", { name: "Switch between light and dark" }).click();
    expect(await brightness()).toBeGreaterThan(200);
  });
});
