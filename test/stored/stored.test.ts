import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { buildPacket, recall } from "../../src/index.ts";
import { cli } from "../support/cli.ts";
import { section, Talk } from "../support/talk.ts";

const stored = (name: string) => fileURLToPath(new URL(name, import.meta.url));

describe("a version 1 packet", () => {
  const packet = readFileSync(stored("packet-v1.txt"), "utf8");
  const later = new Talk().user(packet).agent("Continuing.").user("Now write the docs.").request;

  it("carries on with its quotes, labels and pointers", () => {
    const { text } = buildPacket(later);
    expect(text).toContain('user [ycvu320]: "Speed up the importer. Never change its file format."');
    expect(text).toContain(
      'agent [mzub610]: "We\'ll use batches of 500, because single inserts dominate the profile."',
    );
    expect(section(text, "Pinned")).toContain('pin: "Release on Friday"');
    for (const fact of [
      '1a2b3c4 "Stream rows"',
      "pending: Batch the inserts",
      "import.ts (edited)",
      "db.ts (read)",
      "https://example.org/repo/pull/7",
    ]) {
      expect(text).toContain(fact);
    }
  });

  it("has pointers that resolve in the history that it was made from", () => {
    const [hit] = recall(new Talk().user("Go on with the batching.").request, "yhvz373");
    expect(hit).toMatchObject({ pointer: "yhvz373", text: "Go on with the batching." });
  });

  it("has pointers that resolve to its own quotes where that history is gone", () => {
    expect(recall(later, "mzub610")[0].text).toContain("batches of 500");
  });
});

describe("pointers stored for text files in the base64 for URLs", () => {
  const text = "Why??? Because >>> says so.";
  const file = { mimeType: "text/plain", data: Buffer.from(text).toString("base64url") };
  const response = { name: "fetch", response: { output: "Fetched." }, parts: [{ inlineData: file }] };
  const contents = [
    { role: "user", parts: [{ text: "Fetch it." }, { inlineData: { ...file, displayName: "why.txt" } }] },
    { role: "model", parts: [{ functionCall: { name: "fetch", args: {} } }] },
    { role: "user", parts: [{ functionResponse: response }] },
  ];

  it.each([
    ["the result that holds one", "uulm907", "Fetched."],
    ["the file in that result", "gfke098", text],
    ["a file that the user attached", "ymoz176", text],
  ])("resolve to %s", (_, pointer, expected) => {
    expect(recall({ contents }, pointer)[0]?.text).toBe(expected);
  });
});

it("a version 1 fog ledger opens", async () => {
  const { stdout, stderr } = await cli("fog", stored("fog-v1.jsonl"), "--json");
  expect(stderr).toBe("");
  expect(JSON.stringify(JSON.parse(stdout))).toContain(
    '"compactions":1,"postSteps":28,"postErrorSteps":2,"baselineSteps":61,"baselineErrorSteps":3',
  );
});

it("a version 1 context-ledger.json is obeyed", async () => {
  const config = stored("context-ledger-v1.json");
  const { stdout } = await cli("packet", stored("talk.txt"), "--config", config, "--json");
  const { text, receipt } = JSON.parse(stdout);
  expect(receipt.budget).toBe(2000);
  expect(text).toContain('pin: "Release on Friday"');
});

it("finds the task behind a released packet, whose goal was the newest message", () => {
  const released = readFileSync(new URL("packet-v1.txt", import.meta.url), "utf8");
  const { text } = buildPacket(new Talk().user(released).edit("/repo/src/db.ts").request);
  expect(text).toMatch(/## Goal\nuser \[ycvu320\]: "Speed up the importer/);
});
