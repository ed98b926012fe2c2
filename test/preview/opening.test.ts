import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { getMimeType } from "hono/utils/mime";
import { expect, it, onTestFinished } from "vitest";
import { buildPacket } from "../../src/index.ts";
import { PAGE_FOLDER } from "../../src/preview/server.ts";
import { sampleRequest } from "../../src/sample/sample.ts";
import { generateConversation } from "../support/conversation.ts";
import * as logs from "../support/logs.ts";
import { toRequest } from "../support/requests.ts";
import { choose, complaints, describeInChromium, settled, textOf, visit, visitSample } from "./browser.ts";

function messageOf(input) {
  try {
    buildPacket(input);
  } catch (error) {
    return error.message;
  }
  throw new Error("The input was read");
}

describeInChromium("opening a conversation", () => {
  it("shows the sample's packet exactly, as text and as rendered", async () => {
    const page = await visitSample();
    const { text } = buildPacket(sampleRequest());
    expect(await page.locator("#packet").textContent()).toBe(text);
    expect(await page.locator("#packet").innerText()).toBe(text);
  });

  it("reads each kind of log from the picker, gzipped or not", async () => {
    const page = await visit();
    const texts = [logs.claudeCodeLog, logs.codexLog, logs.piLog].map(logs.jsonLines);
    texts.push(...[logs.openCode1Export, logs.geminiCliLog, logs.anthropicRequest].map((log) => JSON.stringify(log)));
    for (const [at, text] of texts.entries()) {
      await choose(page, `log-${at}`, at % 2 === 0 ? gzipSync(text) : text);
      await textOf(page, ".open-file").toMatch(new RegExp(`^log-${at}`));
      await textOf(page, "#packet").toBe(buildPacket(text).text);
    }
  });

  it("marks the lines of a file that is opened after a search", async () => {
    const page = await visit();
    // Listing this one takes long enough for it to be closed meanwhile.
    const long = toRequest("anthropic", generateConversation({ steps: 300, resultLines: 200 }));
    await choose(page, "long", JSON.stringify(long));
    await page.getByLabel("Search").fill("e");
    await textOf(page, "#verdict").toMatch(/^Yes/);
    await choose(page, "short", JSON.stringify(logs.anthropicRequest));
    await textOf(page, ".open-file").toMatch(/^short/);
    await settled(page);
    expect(await page.locator("#conversation .row").count()).toBeGreaterThan(0);
  });

  it("takes a dropped file and pasted text", async () => {
    const page = await visit();
    const dropped = logs.jsonLines(logs.codexLog);
    const dataTransfer = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "rollout.jsonl"));
      return transfer;
    }, dropped);
    await page.dispatchEvent("body", "drop", { dataTransfer });
    await textOf(page, "#packet").toBe(buildPacket(dropped).text);

    const pasted = JSON.stringify([{ role: "user", content: "Rename the tariff table." }]);
    await page.evaluate((text) => navigator.clipboard.writeText(text), pasted);
    await page.keyboard.press("ControlOrMeta+V");
    await textOf(page, "#packet").toBe(buildPacket(pasted).text);
  });

  it("gives the library's message for a bad file, and keeps what was open", async () => {
    const page = await visitSample();
    for (const bad of [Buffer.from(""), Buffer.from([0, 1, 2, 0, 255, 0]), Buffer.from('{"messages": [{"role"')]) {
      await choose(page, "bad.json", bad);
      await textOf(page, "[role=alert]").toBe(`bad.json: ${messageOf(bad)}`);
    }
    await page.locator("#budget").fill("900");
    await textOf(page, "#packet").toBe(buildPacket(sampleRequest(), { budget: 900 }).text);
  });

  it("shows markup in a transcript as text, and masks its secrets", async () => {
    const markup = '<img src="x" onerror="document.title=1"><script>document.title=1</script>';
    const key = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
    const page = await visit();
    await choose(page, `${markup}.json`, JSON.stringify([{ role: "user", content: `${markup}\nThe token is ${key}` }]));
    await settled(page);
    await page.locator("#conversation .line").first().click();
    for (const place of ["#conversation", "#packet", "#inspector"]) await textOf(page, place).toContain("<img src=");
    expect(await page.locator("body img, body script").count()).toBe(0);
    expect(await page.content()).not.toContain(key);
  });

  it("works from a folder of a plain file server, with its content policy in force", async () => {
    const host = createServer(async ({ url = "" }, response) => {
      const name = url.endsWith("/") ? "index.html" : basename(url);
      const body = url.startsWith("/tools/preview/") && (await readFile(join(PAGE_FOLDER, name)).catch(() => ""));
      response.writeHead(body ? 200 : 404, { "content-type": getMimeType(name) ?? "text/plain" }).end(body || "");
    });
    await once(host.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void host.close());
    const page = await visit(`http://127.0.0.1:${host.address().port}/tools/preview/`);
    await page.getByRole("button", { name: "Open the sample" }).click();
    await textOf(page, "#packet").toBe(buildPacket(sampleRequest()).text);

    await page.evaluate(() => {
      document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
    });
    expect(await page.title()).not.toBe("ran");
    await expect.poll(() => complaints).toEqual([expect.stringContaining("Content Security Policy")]);
    complaints.length = 0;
  });
});
