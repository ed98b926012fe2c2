import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { fromFetchHandler } from "../../src/http/web.ts";
import { compact } from "../../src/index.ts";
import { listen } from "../../src/node/listen.ts";
import { createPreviewServer } from "../../src/preview/server.ts";
import { cli } from "../support/cli.ts";
import { installedPackage } from "../support/packed.ts";
import { describeInChromium, download, settled, textOf, visit } from "./browser.ts";
import { compactedLog, NOTE, requestWithNote, STANDING } from "./logs.ts";

const folder = mkdtempSync(join(tmpdir(), "preview-"));
afterAll(() => rmSync(folder, { recursive: true }));

describe("the preview command", () => {
  it("fails on a bad file or option as `packet` does", async () => {
    const [binary, good] = [join(folder, "binary"), join(folder, "good.jsonl")];
    writeFileSync(binary, Buffer.from([0, 1, 2, 0]));
    writeFileSync(good, compactedLog);
    for (const given of [[binary], [join(folder, "absent")], [folder], [good, "--policy", "luck"]]) {
      expect(await cli("preview", ...given)).toEqual({ ...(await cli("packet", ...given)), exitCode: 1 });
    }
  });

  it("says when its port is taken", async () => {
    const taken = await listen(fromFetchHandler((await createPreviewServer({})).fetch), "127.0.0.1", 0);
    onTestFinished(taken.close);
    const { stderr, exitCode } = await cli("preview", "--port", new URL(taken.url).port);
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining("the port is in use")]);
  });
});

describe("the preview's server", () => {
  const start = () => createPreviewServer({ fileName: "log" }, new TextEncoder().encode("private"));
  const ask = (server, path: string, host = "127.0.0.1:4000") =>
    server.fetch(new Request(`http://127.0.0.1${path}`, { headers: { host } }));

  async function get(path: string, host?: string) {
    const server = await start();
    return ask(server, server.path + path.slice(1), host);
  }

  it("gives nothing to whoever knows only the port, or the address of another run", async () => {
    const [server, other] = await Promise.all([start(), start()]);
    for (const base of ["/", "//", other.path, `${server.path.slice(0, -2)}/`])
      for (const name of ["", "conversation", "launch.json"]) {
        const response = await ask(server, base + name);
        expect([response.status, await response.text()]).toEqual([403, expect.stringContaining("whole address")]);
      }
    expect((await ask(server, server.path.slice(0, -1))).headers.get("location")).toBe(server.path);
  });

  it("gives the conversation to its own origin alone", async () => {
    const response = await get("/conversation");
    expect(await response.text()).toBe("private");
    expect(response.headers.get("cross-origin-resource-policy")).toBe("same-origin");
    expect(response.headers.get("content-security-policy")).toContain("default-src 'none'");
    for (const host of ["site.test", "localhost.site.test:4000"])
      expect((await get("/conversation", host)).status).toBe(403);
  });

  it("serves nothing from outside the page's folder", async () => {
    expect((await get("/")).status).toBe(200);
    for (const path of ["/..%2Findex.js", "/..%2F..%2Fpackage.json"]) expect((await get(path)).status).toBe(404);
  });
});

describeInChromium("the preview's launch options", () => {
  it("show no earlier result while they contradict the budget, and no error once they don't", async () => {
    const options = { budget: 5000, packetBudget: 2000 };
    const request = new TextEncoder().encode(JSON.stringify(requestWithNote));
    const preview = await createPreviewServer({ fileName: "request.json", options }, request);
    const { url, close } = await listen(fromFetchHandler(preview.fetch), "127.0.0.1", 0);
    onTestFinished(close);
    const page = await visit(url + preview.path);
    await page.getByLabel("Mode").selectOption("compact");
    await textOf(page, "#packet").toBe(compact(requestWithNote, options).packet);

    await page.getByLabel("Exact number of tokens").fill("400");
    await textOf(page, "[role=alert]").toContain("less than the budget of 400,");
    for (const stale of ["#packet", "#conversation", "#tokens-chart"])
      expect(await page.locator(stale).isVisible()).toBe(false);

    await page.getByLabel("Exact number of tokens").fill("4000");
    await settled(page);
    await textOf(page, "#packet").toBe(compact(requestWithNote, { ...options, budget: 4000 }).packet);
    expect(await page.locator("#conversation").isVisible()).toBe(true);
    expect(await page.getByRole("alert").count()).toBe(0);
  });
});

describeInChromium("the installed preview", () => {
  it("opens with what `packet` prints for the same file, flags and context-ledger.json", async () => {
    const { command } = await installedPackage();
    writeFileSync(join(folder, "log.jsonl.gz"), gzipSync(compactedLog));
    writeFileSync(join(folder, "context-ledger.json"), JSON.stringify({ pins: ["Ship on Friday"] }));
    const given = ["log.jsonl.gz", "--budget", "333"];
    const printed = execFileSync(command, ["packet", ...given], { cwd: folder, encoding: "utf8" });
    expect(printed).toContain("Ship on Friday");

    const preview = spawn(command, ["preview", ...given], { cwd: folder });
    onTestFinished(() => void preview.kill());
    const url = String(await once(preview.stdout, "data")).trim();
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
    await textOf(await visit(url), "#packet").toBe(printed.slice(0, -1));
  });

  const withLongNumber = (json: string) => json.replaceAll('"LONG"', "12345678901234567891");
  it.each([
    [
      "a request",
      JSON.stringify(requestWithNote),
      { window: 100_000, budget: "5%", trigger: "8%", packetBudget: 700, margin: 1.5 },
    ],
    [
      "JSON Lines",
      requestWithNote.messages.map((message) => JSON.stringify(message)).join("\n"),
      { budget: 3000, tokenizer: "gpt2" },
    ],
  ])(
    "downloads the bytes that `compact` prints for %s, and shows note and standing material",
    async (_name, json, config) => {
      const { command } = await installedPackage();
      writeFileSync(join(folder, "request.json"), withLongNumber(json));
      writeFileSync(join(folder, "context-ledger.json"), JSON.stringify(config));
      const printed = execFileSync(command, ["compact", "request.json"], {
        cwd: folder,
        encoding: "utf8",
        stdio: "pipe",
      });
      expect(printed).toMatch(/<context-ledger[\s\S]*12345678901234567891/);

      const preview = spawn(command, ["preview", "request.json"], { cwd: folder });
      onTestFinished(() => void preview.kill());
      const page = await visit(String(await once(preview.stdout, "data")).trim());
      await page.getByLabel("Mode").selectOption("compact");
      await textOf(page, "#standing").toContain(STANDING);
      expect((await page.locator(".agents-note").allTextContents()).join()).toContain(NOTE);
      expect((await download(page, "compacted request")).text).toBe(printed);
    },
  );
});
