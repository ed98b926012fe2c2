import { describe, expect, it } from "vitest";
import { buildPacket, compact, policyNames, registerPolicy } from "../../src/index.ts";
import { eventWith, section, Talk } from "../support/talk.ts";

const talk = new Talk()
  .user("Never force-push.")
  .agent("Understood.")
  .read("/repo/notes.txt", "alpha one\nthe staging port is 8443\nomega")
  .busy(30);

describe("pins", () => {
  it("keeps the caller's text, and carries it into the next packet once", () => {
    const first = buildPacket(talk.request, { budget: 300, pins: ["Release on Friday"] }).text;
    expect(section(first, "Pinned")).toContain('pin: "Release on Friday"');
    for (const pins of [[], ["Release on Friday"]]) {
      const next = buildPacket(new Talk().user(first).agent("Continuing.").busy(9).request, { budget: 300, pins }).text;
      expect(next.match(/Release on Friday/g)).toHaveLength(1);
    }
  });

  it.each(["staging port", "search1Legacy"])("keeps the event behind the pointer to %j", (words) => {
    const before = eventWith(buildPacket(talk.request, { budget: 300 }).receipt, words);
    expect(before.fate).toBe("dropped");
    const { text, receipt } = buildPacket(talk.request, { budget: 300, pins: [before.pointer] });
    expect(section(text, "Pinned")).toContain(before.text);
    expect(eventWith(receipt, words)).toMatchObject({ fate: "kept", reason: "pinned", mustPreserve: true });
  });

  it("doesn't warn of a pointer into the steps that are kept", () => {
    const { pointer } = compact(talk.request, { budget: 2000 }).receipt.events.at(-1);
    expect(compact(talk.request, { budget: 2000, pins: [pointer] })).toMatchObject({
      status: "compacted",
      receipt: { warnings: [] },
    });
  });

  it("warns of a pointer that leads nowhere", () => {
    expect(buildPacket(talk.request, { pins: ["zzzz999"] }).receipt.warnings).toMatchObject([{ code: "unknown-pin" }]);
  });
});

describe("policies", () => {
  it("recency lets an old rule go, where the default keeps it", () => {
    const [recent, protective] = ["recency", "precision-frontier"].map((policy) =>
      buildPacket(talk.request, { budget: 400, policy }),
    );
    expect(recent.receipt.policy).toBe("recency");
    expect(recent.text).toContain("search29");
    expect(recent.text).not.toContain("Never force-push.");
    expect(protective.text).toContain("Never force-push.");
  });

  it("runs a policy of the user's own", () => {
    registerPolicy({
      name: "mail-only",
      protects: false,
      worth: ({ text }) => (text.includes("mailer6 module is") ? 1 : 0),
    });
    const { receipt } = buildPacket(talk.request, { policy: "mail-only" });
    expect(policyNames()).toContain("mail-only");
    expect(receipt.events.filter(({ fate }) => fate === "kept")).toMatchObject([
      { text: expect.stringContaining("mailer6") },
    ]);
  });

  it("refuses a taken name, a malformed policy and an unknown name", () => {
    expect(() => registerPolicy({ name: "recency", worth: () => 1 })).toThrow("already registered");
    expect(() => registerPolicy({ name: "empty" })).toThrow("worth function");
    expect(() => buildPacket(talk.request, { policy: "newest" })).toThrow(
      "expected one of precision-frontier, recency",
    );
  });
});

describe("the way back", () => {
  it("names a tool and a log only when given them", () => {
    expect(buildPacket(talk.request).text).not.toMatch(/recall|Full log/i);
    const { text } = buildPacket(talk.request, { recallTool: "recall_history", logPath: "/logs/7d2.jsonl" });
    expect(text).toContain("The recall_history tool");
    expect(text).toContain("Full log: /logs/7d2.jsonl");
  });

  it("tells the host which files the agent no longer has", () => {
    expect(buildPacket(talk.request).receipt.droppedFiles).toContain("/repo/notes.txt");
  });
});
