import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { hashOf } from "../../src/fog/hash.ts";
import { recordCompaction } from "../../src/fog/record.ts";
import { compact, compactWithSummary, type FogRow, measureFog } from "../../src/index.ts";
import { generateConversation } from "../support/conversation.ts";
import { toRequest } from "../support/requests.ts";
import { mark, ROW, rowsIn, scratchFolder, step, steps, user } from "./support.ts";

const LOOP = { trigger: 9000, budget: 3000 };
const { messages } = toRequest("anthropic", generateConversation({ steps: 160 }));
const ends = [...messages.keys()].filter((at) => messages[at].role === "assistant");

const total = (rows: FogRow[], key: keyof FogRow) => rows.reduce((sum, row) => sum + (row[key] ?? 0), 0);

function collector() {
  const [rows, hashes]: [FogRow[], string[]] = [[], []];
  return { rows, hashes, fogSink: (row: FogRow, hash: string) => rows.push(row) + hashes.push(hash) };
}

afterEach(() => vi.restoreAllMocks());

describe("in the loop", () => {
  it("writes six counts once a crossing, in rows that add up to what measureFog counts", () => {
    const fogLedgerPath = join(scratchFolder(), "new", "fog.jsonl");
    const moves = ends.filter((end) => {
      compact(messages.slice(0, end), { ...LOOP, fogLedgerPath });
      return compact(messages.slice(0, end), { ...LOOP, fogLedgerPath }).receipt.movedCut;
    });
    const rows = rowsIn(fogLedgerPath);
    expect(moves.length).toBeGreaterThan(2);
    expect(rows.map(Object.keys)).toEqual(moves.map(() => Object.keys(ROW)));

    const fog = measureFog(messages.slice(0, moves.at(-1)), LOOP);
    const { windowSteps, compactions, postSteps, postErrorSteps, baselineSteps, baselineErrorSteps } = fog;
    expect(postErrorSteps + baselineErrorSteps).toBeGreaterThan(0);
    expect(Object.keys(ROW).map((key) => total(rows, key as keyof FogRow))).toEqual([
      windowSteps * rows.length,
      ...[compactions, postSteps, postErrorSteps, baselineSteps, baselineErrorSteps],
    ]);
  });

  it("offers a sink each crossing once, with signals that add up too", () => {
    const { rows, hashes, fogSink } = collector();
    const options = { ...LOOP, fogSink, fogSignals: true };
    const moves = ends.filter((end) => compact(messages.slice(0, end), options).receipt.movedCut);
    const { signals } = measureFog(messages.slice(0, moves.at(-1)), LOOP);
    expect([hashes.length, new Set(hashes).size]).toEqual([moves.length, moves.length]);
    expect(signals.post.rereads).toBeGreaterThan(0);
    expect(total(rows, "post_rereads")).toBe(signals.post.rereads);
    expect(total(rows, "baseline_user_messages")).toBe(signals.baseline.userMessages);
  });

  it("counts no step twice where the caller carries on from the rewritten request", () => {
    const { rows, fogSink } = collector();
    let [history, stepsCovered] = [[] as unknown[], 0];
    for (const [taken, end] of ends.entries()) {
      const result = compact(history.concat(messages.slice(ends[taken - 1] ?? 0, end)), { ...LOOP, fogSink });
      history = result.request;
      if (result.status === "compacted") stepsCovered = taken;
    }
    expect(rows.length).toBeGreaterThan(2);
    expect(total(rows, "post_steps") + total(rows, "baseline_steps")).toBe(stepsCovered);
  });

  it("gives a retry the same hash under another system prompt, and another conversation its own", () => {
    const { hashes, fogSink } = collector();
    const other = toRequest("anthropic", generateConversation({ steps: 160, seed: 2 }));
    for (const request of [{ system: "Monday", messages }, { system: "Friday", messages }, other])
      compact(request, { budget: 3000, fogSink });
    expect(hashes).toEqual([expect.stringMatching(/^[\da-f]{32}$/), hashes[0], expect.not.stringMatching(hashes[0])]);
  });

  it("touches no file for a skipped compaction", () => {
    const folder = scratchFolder();
    const fogLedgerPath = join(folder, "fog.jsonl");
    expect(compact(messages.slice(0, 3), { ...LOOP, fogLedgerPath }).status).toBe("unchanged");
    expect(compact([user("word ".repeat(900))], { budget: 200, fogLedgerPath }).status).toBe("cannot-fit");
    expect(readdirSync(folder)).toEqual([]);
  });

  it("logs a failed write without the sink's words, and compacts just the same", async () => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => undefined);
    const { rows, fogSink } = collector();
    const failing = [
      { fogLedgerPath: `${scratchFolder()}/`, fogSink },
      { fogSink: () => Promise.reject(new Error("private words")) },
      { fogSink: () => JSON.parse("private words") },
    ];
    for (const options of failing)
      expect(compact(messages, { ...LOOP, ...options }).request).toEqual(compact(messages, LOOP).request);
    await vi.waitFor(() => expect(warn).toHaveBeenCalledTimes(3));
    expect(String(warn.mock.calls)).not.toContain("private");
    expect(rows).toHaveLength(1);
  });

  it("records a compaction with a summary", async () => {
    const { rows, fogSink } = collector();
    await compactWithSummary(messages, { budget: 3000, fogSink, summarize: () => "The work so far." });
    expect(rows).toMatchObject([{ compactions: 1, baseline_steps: 160 }]);
  });
});

describe("after a host's own compaction", () => {
  const history = [user("Go"), ...steps(5), mark(2), ...steps(1), ...step("Error: no"), ...steps(29)];

  it("covers the steps since the one before, whether called before it or after it", async () => {
    const fogLedgerPath = join(scratchFolder(), "fog.jsonl");
    await recordCompaction(history, { fogLedgerPath });
    await recordCompaction([...history, mark(2), ...steps(1)], { fogLedgerPath });
    expect(rowsIn(fogLedgerPath)).toEqual([
      { ...ROW, post_steps: 28, post_error_steps: 1, baseline_steps: 3, baseline_error_steps: 0 },
    ]);
  });

  it("never rejects", async () => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => undefined);
    const fogLedgerPath = join(scratchFolder(), "fog.jsonl");
    await recordCompaction(42, {});
    expect(warn).not.toHaveBeenCalled();
    await recordCompaction(42, { fogLedgerPath });
    expect([warn.mock.calls.length, existsSync(fogLedgerPath)]).toEqual([1, false]);
  });
});

it("keeps the hash that sinks have stored", () => {
  expect(hashOf(["a", "bc"])).toMatchInlineSnapshot(`"a0ea12c5cd0cefa863adb1e5d5c4c912"`);
  expect(hashOf(["ab", "c"])).not.toBe(hashOf(["a", "bc"]));
});
