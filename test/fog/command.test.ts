import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { rateInterval, ratioInterval } from "../../src/fog/intervals.ts";
import { ranCommand } from "../preview/logs.ts";
import { cli } from "../support/cli.ts";
import { claudeUser, jsonLines } from "../support/logs.ts";
import { mark, ROW, scratchFolder, steps, user } from "./support.ts";

const LOG = JSON.stringify([user("Go"), ...steps(4), mark(), ...steps(2, "Error: no"), ...steps(6)]);

function fileWith(content: string | Buffer) {
  const path = join(scratchFolder(), "fog.jsonl");
  writeFileSync(path, content);
  return path;
}

describe("intervals", () => {
  const near = (low: number, high: number) => [expect.closeTo(low, 3), expect.closeTo(high, 3)];

  it("gives Wilson's interval", () => {
    expect(rateInterval({ events: 81, samples: 263 })).toEqual(near(0.2553, 0.3662));
    expect(rateInterval({ events: 0, samples: 20 })).toEqual(near(0, 0.1611));
  });

  it("comes close to the log method for a ratio of large counts", () => {
    const spread = Math.exp(1.96 * Math.sqrt(1 / 4000 + 1 / 2000 - 2 / 20_000));
    const interval = ratioInterval({ events: 4000, samples: 20_000 }, { events: 2000, samples: 20_000 });
    expect(interval).toEqual(near(2 / spread, 2 * spread));
  });

  it("allows for no events on either side", () => {
    const [none, some] = [0, 5].map((events) => ({ events, samples: 50 }));
    expect(ratioInterval(none, some)).toEqual([0, expect.toSatisfy((high) => high > 0 && high < 2)]);
    expect(ratioInterval(some, none)).toBeNull();
  });
});

describe("context-ledger fog", () => {
  it("charts a log, and says that one compaction is too little", async () => {
    const { stdout, exitCode } = await cli("fog", fileWith(LOG));
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(/1-5 +█+ +40\.0% \(2\/5\)/);
    expect(stdout).toContain("Too little data: 1 compaction.");
  });

  it("gives a ratio with its interval for a ledger, and notes a torn line", async () => {
    const { stdout, stderr } = await cli("fog", fileWith(`{"window_st\n${jsonLines(Array(20).fill(ROW))}`));
    expect(stdout).toMatch(/20\.0% \(40\/200\) +2\.5% \(20\/800\) +8\.00 +4\.\d\d to 13\.\d\d +higher/);
    expect(stdout).not.toMatch(/too little data/i);
    expect(stderr).toContain("1 damaged line, from line 1");
  });

  it("adds up a folder of logs and ledgers, each once, and notes a stray file", async () => {
    const folder = scratchFolder();
    mkdirSync(join(folder, "old"));
    writeFileSync(join(folder, "log.json"), LOG);
    writeFileSync(join(folder, "old", "fog.jsonl.1.gz"), gzipSync(jsonLines([ROW, { ...ROW, window_steps: 5 }])));
    writeFileSync(join(folder, "package.json"), '{"name":"stray"}');
    const { stdout } = await cli("fog", folder, join(folder, "log.json"), "--json");
    expect(JSON.parse(stdout)).toMatchObject({
      ...{ logs: 1, ledgerRows: 2, compactions: 2, postSteps: 18, postErrorSteps: 4, baselineSteps: 44 },
      skipped: [expect.stringContaining("package.json")],
      otherWindows: [{ windowSteps: 5, postSteps: 10 }],
    });
  });

  describe("with sessions that share their past", () => {
    const ran = (ids: string, failed = false) => [...ids].flatMap((id) => ranCommand(id, "make", "made", failed));
    const before = [claudeUser("Build it."), ...ran("abc")];
    const compaction = [
      { type: "system", subtype: "compact_boundary" },
      claudeUser("So far", { isCompactSummary: true }),
    ];
    const after = [...compaction, ...ran("d", true), ...ran("e")];
    async function fogOf(...logs: unknown[][]) {
      return JSON.parse((await cli("fog", ...logs.map((log) => fileWith(jsonLines(log))), "--json")).stdout);
    }

    it.each([
      ["the whole history", [...before, ...after, ...ran("fg")]],
      ["all since the summary", [...after, ...ran("fg")]],
    ])("counts once what a fork copied: %s", async (_, fork) => {
      const whole = await fogOf([...before, ...after, ...ran("fg")]);
      expect(whole).toMatchObject({ compactions: 1, postSteps: 4, postErrorSteps: 1, baselineSteps: 3 });
      expect(await fogOf([...before, ...after], fork)).toEqual({ ...whole, logs: 2 });
      expect(await fogOf(fork, [...before, ...after])).toEqual({ ...whole, logs: 2 });
    });

    it("counts both of two sessions that only did the same", async () => {
      expect(await fogOf(before, [before[0], ...ran("xyz")])).toMatchObject({ baselineSteps: 6 });
    });

    it("tells compactions apart by the whole of their summaries", async () => {
      const formula = "Carry on from here. ".repeat(50);
      const opening = (words: string) => [
        compaction[0],
        claudeUser(formula + words + formula, { isCompactSummary: true }),
      ];
      expect(await fogOf(opening("Built."), opening("Tested."))).toMatchObject({ compactions: 2 });
    });
  });

  it("doesn't take a log that quotes a row for a ledger", async () => {
    const path = fileWith(jsonLines([user(JSON.stringify(ROW)), ...steps(2)]));
    const { stdout } = await cli("fog", path, "--json", "--window-steps", "3");
    expect(JSON.parse(stdout)).toMatchObject({ logs: 1, windowSteps: 3, baselineSteps: 2 });
  });

  it.each([0, 2])("reads rows as a JSON array, indented by %i", async (indent) => {
    const { stdout } = await cli("fog", fileWith(JSON.stringify([ROW, ROW], null, indent)), "--json");
    expect(JSON.parse(stdout)).toMatchObject({ ledgerRows: 2, postSteps: 20, skipped: [] });
  });

  it("takes an empty file for a ledger without rows", async () => {
    expect((await cli("fog", fileWith(""))).stdout).toContain("Too little data: 0 compactions");
  });

  it("fails on a missing file and on an empty folder", async () => {
    const folder = scratchFolder();
    expect(await cli("fog", join(folder, "gone"))).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("No such file"),
    });
    expect((await cli("fog", folder)).stderr).toContain("No log or fog ledger");
  });
});
