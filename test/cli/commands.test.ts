import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import stringWidth from "string-width";
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import { compact } from "../../src/compact/compact.ts";
import { buildPacket } from "../../src/packet/packet.ts";
import { sampleRequest } from "../../src/sample/sample.ts";
import { pointerTo } from "../../src/transcript/pointer.ts";
import { cli } from "../support/cli.ts";
import { claudeCodeLog, claudeUser, jsonLines } from "../support/logs.ts";

const folder = realpathSync(mkdtempSync(join(tmpdir(), "cli-")));
const startedIn = process.cwd();
const sample = sampleRequest();
const HOSTILE = "Keep \x1b[31mred\x1b]0;title\x07 and \x9b2J 日本語の規則 out";
const LONG = Array.from({ length: 900 }, (_, at) => `line number ${at}`).join("\n");

function file(path: string, content: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

beforeAll(() => {
  process.chdir(folder);
  file("request.json", JSON.stringify(sample));
  file("messages.jsonl", jsonLines(sample.messages));
  file("log.jsonl", jsonLines([...claudeCodeLog, claudeUser(HOSTILE), claudeUser(LONG)]));
  for (const variable of ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "PI_CODING_AGENT_DIR"]) vi.stubEnv(variable, folder);
});
afterEach(() => rmSync("context-ledger.json", { force: true }));
afterAll(() => {
  process.chdir(startedIn);
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

const json = async (...commandLine: string[]) => JSON.parse((await cli(...commandLine, "--json")).stdout);

describe("packet", () => {
  it("prints the packet's text and nothing else", async () => {
    const stdout = `${buildPacket(sample, { budget: 600 }).text}\n`;
    expect(await cli("packet", "request.json", "--budget", "600")).toEqual({ stdout, stderr: "", exitCode: 0 });
  });

  it("says why it is empty", async () => {
    const { stdout, stderr } = await cli("packet", "request.json", "--budget", "5");
    expect([stdout, stderr]).toEqual(["\n", expect.stringContaining("No packet fits a budget of 5 tokens")]);
  });

  it("warns of a half-written line, and goes on", async () => {
    file("half.jsonl", `${jsonLines(claudeCodeLog)}{"type":"us`);
    const { stderr, exitCode } = await cli("packet", "half.jsonl");
    expect([stderr, exitCode]).toEqual(["context-ledger: warning: Line 7 is cut short, and was skipped\n", 0]);
  });

  it("uses the project's newest log when given none, and says which", async () => {
    expect(await cli("packet")).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("No Claude Code") });
    const path = join(folder, "projects", folder.replace(/[^a-z0-9]/gi, "-"), "a.jsonl");
    file(path, jsonLines(claudeCodeLog));
    const { stdout, stderr } = await cli("packet");
    expect([stdout, stderr]).toEqual([`${buildPacket(claudeCodeLog).text}\n`, expect.stringContaining(path)]);
    expect((await cli("recall", "wall", "clock")).stdout).toContain("The test reads the wall clock.");
  });
});

describe("compact", () => {
  it("prints the request, and its status on standard error", async () => {
    const { stdout, stderr } = await cli("compact", "request.json", "--budget=3000");
    expect(JSON.parse(stdout)).toEqual(compact(sample, { budget: 3000 }).request);
    expect(stderr).toMatch(/^context-ledger: compacted: [\d,]+ → [\d,]+ tokens/);
  });

  it("gives one message a line back as it came", async () => {
    const { stdout } = await cli("compact", "messages.jsonl", "--budget=3000");
    expect(stdout).toBe(jsonLines(compact(sample.messages, { budget: 3000 }).request));
  });

  it("says when the request can't fit, and loses nothing", async () => {
    const { stdout, stderr, exitCode } = await cli("compact", "request.json", "--budget=50");
    expect([JSON.parse(stdout), exitCode]).toEqual([sample, 2]);
    expect(stderr).toMatch(/cannot-fit: the request needs [\d,]+ tokens and the budget is 50/);
  });
});

describe("explain", () => {
  it.each([
    ["--kind", "rule", "constraint"],
    ["--speaker", "assistant", "agent"],
  ])("names the choices for %s %s, which could match nothing", async (flag, given, meant) => {
    const { stderr, exitCode } = await cli("explain", "request.json", flag, given);
    expect([stderr, exitCode]).toEqual([expect.stringContaining(meant), 1]);
  });

  it("has a row for every event, within the width", async () => {
    const { events } = await json("explain", "log.jsonl");
    const [rows] = (await cli("explain", "log.jsonl", "--width=80")).stdout.split("\n\n");
    expect(rows.split("\n")).toHaveLength(events.length + 1);
    expect(rows.split("\n").filter((row) => stringWidth(row) > 80)).toEqual([]);
  });

  it("filters, and totals what is left", async () => {
    const filter = ["--fate=kept", "--speaker=user", "--match=LEGACY"];
    const { events } = await json("explain", "request.json", ...filter);
    expect(events).toMatchObject([{ text: expect.stringContaining("Don't touch src/legacy/") }]);
    expect((await cli("explain", "request.json", "--totals", ...filter)).stdout).toMatch(/^FATE.*\nkept +1 /);
  });
});

describe("recall", () => {
  it("pages through the original behind a pointer", async () => {
    const pages = [
      await json("recall", "log.jsonl", pointerTo(LONG)),
      await json("recall", "log.jsonl", pointerTo(LONG), "--page=2"),
    ];
    expect(pages.map(([hit]) => hit.text).join("")).toBe(LONG);
  });

  it("answers an unknown pointer plainly", async () => {
    const { stdout, stderr, exitCode } = await cli("recall", "log.jsonl", "zzzz000");
    expect([stdout, stderr, exitCode]).toEqual(["", expect.stringContaining("zzzz000"), 1]);
  });
});

it.each([[["explain"]], [["explain", "--json"]], [["packet"]], [["recall", "title"]]])(
  "%j lets no control character through",
  async ([command, ...rest]) => {
    const { stdout } = await cli(command, "log.jsonl", ...rest);
    expect(stdout).toContain("Keep");
    expect(stdout).not.toMatch(/[^\P{Cc}\n\t]/u);
  },
);

describe("options", () => {
  it("come from context-ledger.json, --config and flags, the last winning", async () => {
    file("context-ledger.json", '\uFEFF{ "$schema": "x", // small\n "budget": 700, "policy": "recency", }');
    file("other.json", '{ "budget": 800 }');
    expect((await json("packet", "log.jsonl")).receipt).toMatchObject({ budget: 700, policy: "recency" });
    expect((await json("packet", "log.jsonl", "--budget=900")).receipt).toMatchObject({
      budget: 900,
      policy: "recency",
    });
    expect((await json("packet", "log.jsonl", "--config=other.json")).receipt.budget).toBe(800);
  });

  it.each([
    ['{"budgte": 1}', /context-ledger.json: Unknown option "budgte"/],
    ['{\n"budget" 1}', /context-ledger.json: Line 2/],
    ["[]", /expected object/],
  ])("are checked in the file: %s", async (content, message) => {
    file("context-ledger.json", content);
    expect(await cli("packet", "log.jsonl")).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(message) });
  });
});

it.each([
  ["packet missing.jsonl", /missing.jsonl: No such file/],
  ["packet log.jsonl --budget lots", /"budget": expected a whole number/],
  ["packet log.jsonl --budget 0", /more than 0/],
  ["packet log.jsonl --engine v8", /wasm, js/],
  ["packet log.jsonl --policy best", /precision-frontier/],
  ["packet log.jsonl --budgte 5", /Did you mean --budget/],
  ["packet log.jsonl --config none.json", /none.json: No such file/],
  ["compact log.jsonl", /context-ledger packet/],
  ["explain log.jsonl --fate lost", /kept, shortened/],
  ["recall log.jsonl", /Give a pointer/],
  ["recall missing.jsonl words", /No such file/],
  ["pakcet", /Did you mean packet/],
])("%s fails in one line", async (commandLine, message) => {
  const { stdout, stderr, exitCode } = await cli(...commandLine.split(" "));
  expect([stdout, exitCode, stderr.split("\n")]).toEqual(["", 1, [expect.stringMatching(message), ""]]);
});
