import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { calcPrice, waitForUpdate } from "@pydantic/genai-prices";
import { describe, expect, it, onTestFinished } from "vitest";
import type { LogEntry } from "../../src/gateway/index.ts";
import { priceList } from "../../src/gateway/savings/prices.ts";
import { NO_USAGE } from "../../src/gateway/savings/usage.ts";
import { crates, folderWith } from "../hosts/support.ts";
import { launchChromium, skipsBrowser } from "../support/chromium.ts";
import { cli } from "../support/cli.ts";
import type { Received } from "../support/providers/server.ts";
import { SDKS } from "./support/sdks.ts";
import { stubbedGateway } from "./support/stub.ts";
import { call, reading, recallCall, startTeam } from "./support/team.ts";

const prices = { "*": { input: 4, output: 20, cacheRead: 0.4, cacheWrite: 5 } };

function billOf(seen: Received[]) {
  const costs = seen.map(
    ({ bill: { inputTokens = 0, outputTokens = 0, read = 0, written = 0 } = {} }) =>
      (inputTokens - read - written) * 4 + outputTokens * 20 + read * 0.4 + written * 5,
  );
  return costs.reduce((sum, cost) => sum + cost, 0) / 1e6;
}

const linesOf = (entries: object[]) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");

async function report(content: string | Buffer, ...flags: string[]) {
  const path = join(folderWith(), "gateway.log");
  writeFileSync(path, content);
  return cli("report", path, "--prices", JSON.stringify(prices), ...flags);
}

const totalOf = async (entries: object[]) => JSON.parse((await report(linesOf(entries), "--json")).stdout).total;

/** The same work, behind gateways with these options. */
async function work(options: object, isDone = (log: LogEntry[]) => log.length >= 30) {
  const team = await startTeam(SDKS.Anthropic, () => ({ calls: [call("bash", {})] }), {
    turns: reading(0),
    prices,
    ...options,
  });
  for (let step = 1; !isDone(team.log); step++) await team.step(crates(step));
  return { ...team, total: await totalOf(team.log), bill: billOf(team.seen) };
}

it("gives the provider's own bill, and estimates the other case to a tenth, in shadow mode too", async () => {
  const [real, shadow] = [await work({}), await work({ shadow: true })];
  expect(real.total.spent).toBeCloseTo(real.bill, 9);
  expect(shadow.total.spent).toBeCloseTo(shadow.bill, 9);
  expect(real.total.cuts).toBeGreaterThan(2);
  expect(real.total.postSteps).toBeGreaterThan(0);
  expect(shadow.total.cuts).toBe(real.total.cuts);
  expect(Math.abs(real.total.withoutGateway / shadow.bill - 1)).toBeLessThan(0.1);
  expect(Math.abs(shadow.total.withGateway / real.bill - 1)).toBeLessThan(0.1);
});

it("shows a loss where the work ends just after a cut", async () => {
  const { total } = await work({ budget: 12_000 }, (log) => log.some(({ movedCut }) => movedCut));
  expect([total.cuts, Math.sign(total.saved)]).toEqual([1, -1]);
});

it.each([
  ["claude-opus-4-5", 5],
  ["claude-opus-4-5@20251101", 5],
  ["anthropic/claude-opus-4.5", 5],
  ["us.anthropic.claude-sonnet-4-5-20250929-v1:0", 3.3],
  ["gemini-2.5-pro", 2.5],
  ["my-own-model", undefined],
])("prices a million input tokens of %s", (model, dollars) => {
  const tariff = priceList()(model, "2026-12-01T00:00:00Z");
  expect(tariff?.({ ...NO_USAGE, inputTokens: 1e6 })).toBe(dollars);
});

it("prices every model of every maker as the library does", async () => {
  const usage = { inputTokens: 300_000, outputTokens: 900, cacheReadTokens: 200_000, cacheWriteTokens: 0 };
  const theirs = { input_tokens: 300_000, output_tokens: 900, cache_read_tokens: 200_000 };
  const names =
    (await waitForUpdate())?.flatMap(({ model_match, models }) => (model_match ? models.map(({ id }) => id) : [])) ??
    [];
  const tariffFor = priceList();
  const pairs = names.flatMap((name) =>
    ["2025-01-01T03:00:00.000Z", "2026-12-01T20:00:00.000Z"].flatMap((time) => {
      const found = calcPrice(theirs, name, { timestamp: new Date(time) });
      // Some models cost by the request too, or are named as a router's are.
      if (!found || name.includes("/") || "requests_kcount" in found.model_price) return [];
      return { name, difference: Math.abs((tariffFor(name, time)?.(usage) ?? -1) - found.total_price) };
    }),
  );
  expect(pairs.length).toBeGreaterThan(300);
  expect(pairs.filter(({ difference }) => difference > 1e-9)).toEqual([]);
});

describe("report", () => {
  const usage = { ...NO_USAGE, inputTokens: 250_000 };
  const entry = (day: string, model: string) =>
    ({
      time: `${day}T10:00:00.000Z`,
      route: "anthropic",
      httpStatus: 200,
      status: "unchanged",
      model,
      usage,
      totalMs: 9,
    }) as LogEntry;
  const entries = [
    entry("2026-12-02", "big"),
    entry("2026-12-01", "big"),
    entry("2026-12-01", "small"),
    entry("2026-12-01", "big"),
  ];
  const text = linesOf(entries);

  it("prints a row for each day and model", async () => {
    const rows = (await report(text)).stdout.split("\n").slice(1, 5);
    expect(rows.map((row) => /^(\S+) +([a-z]*) +(\d).*?(\$\S+)/.exec(row)?.slice(1).join())).toEqual([
      "2026-12-01,big,2,$2.00",
      "2026-12-01,small,1,$1.00",
      "2026-12-02,big,1,$1.00",
      "Total,,4,$4.00",
    ]);
  });

  it.each([
    ["gzipped", gzipSync(text)],
    ["in UTF-16 with CRLF", Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le")],
    ["with the notes of serve", `context-ledger: listening on http://127.0.0.1:8787\n${text}`],
    [
      "with times in another zone",
      text.replaceAll(/-0(\d)T10:00:00.000Z/g, (_all, day) => `-0${Number(day) + 1} 00:00:00+14:00`),
    ],
    ["with a prefix", text.replace(/^\{/gm, "gateway-1  | {")],
    ["in Docker's JSON", linesOf(entries.map((each) => ({ log: linesOf([each]), time: each.time })))],
    ["with keys in another order, and new ones", linesOf(entries.map((each) => ({ later: 1, ...each })))],
  ])("reads a log %s", async (_form, content) => {
    expect(await report(content)).toEqual(await report(text));
  });

  it("says what it left out", async () => {
    const old = { time: entries[0].time, route: "anthropic", httpStatus: 200, status: "compacted" };
    const { stdout, stderr } = await report(`${text}${linesOf([old])}${text.slice(0, 60)}`);
    expect(stderr).toContain("were left out (1)");
    expect(stdout).toContain("Not priced: 1 of 5");
    expect(await report("hello\n")).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("no line of a gateway's log"),
    });
  });

  it("keeps a model's name as text in the page", async () => {
    const { stdout } = await report(linesOf([entry("2026-12-01", '"><script>')]), "--html");
    expect([stdout.includes("<script>"), stdout.includes("&lt;script&gt;")]).toEqual([false, true]);
  });
});

it("serves metrics behind the token", async () => {
  const answer = () =>
    Response.json({ content: [], usage: { input_tokens: 100, cache_read_input_tokens: 900, output_tokens: 50 } });
  const { post, call: get } = stubbedGateway({ token: "door-token", prices }, answer);
  await post(SDKS.Anthropic.request(reading(1)), undefined, { "x-context-ledger-token": "door-token" });
  expect((await get("/context-ledger/metrics")).status).toBe(401);
  const lines = (
    await (await get("/context-ledger/metrics", { headers: { authorization: "Bearer door-token" } })).text()
  )
    .trim()
    .split("\n");
  expect(lines.filter((line) => !/^# (?:HELP|TYPE) \w+ |^\w+(?:\{(?:\w+="[^"]*",?)+\})? [\d.e-]+$/.test(line))).toEqual(
    [],
  );
  expect(lines).toEqual(
    expect.arrayContaining([
      'gen_ai_client_token_usage_total{gen_ai_request_model="claude-opus-4-8",gen_ai_token_type="input"} 1000',
      'context_ledger_spent_dollars_total{gen_ai_request_model="claude-opus-4-8"} 0.00176',
      'context_ledger_requests_total{route="anthropic",status="unchanged",http_response_status_code="200"} 1',
      "gen_ai_client_operation_duration_seconds_count 1",
      "context_ledger_in_flight_bytes 0",
    ]),
  );
});

it.skipIf(skipsBrowser("the savings page"))(
  "shows its page in a browser that has the token as its password",
  async () => {
    const script = [{ calls: [recallCall()] }, { text: "<ledger-note>\nGoal: count\n</ledger-note>" }];
    const { urls, request, seen } = await startTeam(SDKS.Anthropic, script, { token: "door-token", prices });
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage({
      httpCredentials: { username: "me", password: "door-token" },
      viewport: { width: 390, height: 800 },
    });
    const trouble: string[] = [];
    page.on("console", (message) => trouble.push(message.text()));
    await page.goto(`${urls[0]}/context-ledger/`);
    expect(await page.locator("main").innerText()).toContain("No requests yet");

    await fetch(`${urls[0]}/v1/messages`, {
      method: "POST",
      headers: { "x-context-ledger-token": "door-token" },
      body: JSON.stringify(request),
    });
    await page.reload();
    const tiles = await page.locator(".tile").allInnerTexts();
    expect(tiles[1]).toContain(`$${billOf(seen).toFixed(4)}`);
    expect(tiles[2]).toContain("1 note · 1 recall · 0 retries");
    expect(await page.locator("tbody tr").allInnerTexts()).toEqual([expect.stringContaining("claude-opus-4-8")]);
    expect((await page.locator(".columns .with").boundingBox())?.height).toBeGreaterThan(10);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(390);
    expect(trouble).toEqual([]);
  },
);
