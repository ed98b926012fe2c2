import fc from "fast-check";
import { Tiktoken } from "js-tiktoken/lite";
import gpt2 from "js-tiktoken/ranks/gpt2";
import { describe, expect, it } from "vitest";
import { buildPacket, compactionInput, countTokens, measureFog } from "../../src/index.ts";
import { readTranscript } from "../../src/input/read.ts";
import { loadEncoding } from "../../src/preview/worker/encoding.ts";
import { Script } from "../../src/preview/worker/lines.ts";
import { runningTotals } from "../../src/preview/worker/outline.ts";
import { Session } from "../../src/preview/worker/session.ts";
import { sampleRequest } from "../../src/sample/sample.ts";
import { partText } from "../../src/transcript/pointer.ts";
import { generateConversation } from "../support/conversation.ts";
import { claudeUser, jsonLines } from "../support/logs.ts";
import { toRequest } from "../support/requests.ts";
import { compactedLog, ranCommand } from "./logs.ts";

const FORMATS = ["anthropic", "openai-chat", "openai-responses", "ai-sdk", "gemini"] as const;
const WHOLE = { query: "", only: undefined, unfolded: [] };

function open(input, options = {}) {
  const transcript = readTranscript(input);
  const settings = { options, mode: "packet" as const, cut: transcript.messages.length };
  return { session: new Session(transcript), transcript, settings };
}

describe("lines", () => {
  it("show all of the conversation once and in order, at any budget", () => {
    const dense = (text: string) => text.replace(/\s/g, "");
    const property = fc.property(
      fc.nat(),
      fc.constantFrom(...FORMATS),
      fc.integer({ min: 1, max: 3000 }),
      (seed, format, budget) => {
        const transcript = readTranscript(toRequest(format, generateConversation({ seed, steps: 12, thinking: 0.3 })));
        const { messages } = transcript;
        const lines = new Script(messages).lines(buildPacket(transcript, { budget }).receipt.events, messages.length);
        const whole = messages.flatMap(({ parts }) => parts.map((part) => partText(part).slice(part.name?.length)));
        expect(dense(lines.map(({ origin, start, end }) => origin.text.slice(start, end)).join(""))).toBe(
          dense(whole.join("")),
        );
      },
    );
    fc.assert(property, { seed: 8, numRuns: 25 });
  });

  it("fold a long run, and unfold it for a place inside", () => {
    const { session, settings } = open(compactedLog);
    const { rows } = session.listing(settings, WHOLE);
    const { folded } = rows.find((row) => row.folded);
    expect(folded.lines).toBe(37);
    expect(session.listing(settings, { ...WHOLE, unfolded: [folded.place] }).rows).toHaveLength(rows.length + 37);
  });

  it("fold a long system prompt, but never the user's own sentences", () => {
    const text = Array.from({ length: 12 }, (_, at) => `The limit of service ${at} is ${at * 7} calls.`).join("\n");
    const messages = [
      { role: "system", content: text },
      { role: "user", content: text },
    ];
    const { session, settings } = open({ messages }, { budget: 1 });
    const { rows } = session.listing(settings, WHOLE);
    expect([0, 1].map((at) => rows.filter(({ message }) => message === at).length)).toEqual([3, 12]);
  });

  it("show the match in a very long line", () => {
    const line = `${"x".repeat(500_000)} needle ${"y".repeat(500_000)}`;
    const { session, settings } = open(jsonLines([claudeUser("Look."), ...ranCommand("a", "cat big", line)]));
    const [row] = session.listing(settings, { ...WHOLE, query: "needle" }).rows;
    expect(row.text).toMatch(/^… x+ needle y+ …$/);
    expect(row.text.length).toBeLessThan(1000);
  });

  it("can each be pinned, the first of a part too, without the rest", () => {
    const { session, settings } = open(compactedLog);
    const { rows } = session.listing(settings, { ...WHOLE, query: "of the listing" });
    for (const place of rows) {
      const pins = [session.inspect(settings, { place }).pin];
      const { text } = session.result({ ...settings, options: { pins } });
      expect(text).toContain(`"${place.text}"`);
      expect(text).not.toContain("number 30");
    }
  });
});

describe("search", () => {
  it.each([
    ["cart.ts.  never rename", "in-packet", "packet", undefined],
    ["is to blame", "lost", "packet", undefined],
    ["coupon", "later", "packet", 6],
    ["(.*", "absent", "packet", undefined],
  ])("answers %j with %s", (query, verdict, mode, cut) => {
    const { session, settings } = open(compactedLog);
    expect(session.listing({ ...settings, mode, cut: cut ?? settings.cut }, { ...WHOLE, query }).verdict).toBe(verdict);
  });

  it("knows what a compacted request passes on, and a path that the packet shortened", () => {
    const { session, settings } = open(sampleRequest(), { budget: 3000 });
    const verdict = (query, mode) => session.listing({ ...settings, mode }, { ...WHOLE, query }).verdict;
    expect(verdict("error TS2304", "compact")).toBe("passed-on");
    expect(verdict("/srv/parcelpost/src/webhooks/handle-event.ts", "packet")).toBe("file-name");
  });
});

describe("the outline", () => {
  it("has the fog window that measureFog counts", () => {
    const { session, transcript } = open(compactedLog);
    const { compactions, failedSteps, summaries } = session.outline();
    const [{ at, fogStart, fogEnd }] = compactions;
    const steps = transcript.messages.slice(fogStart, fogEnd).filter(({ role }) => role === "assistant");
    expect([at, steps.length]).toEqual([6, measureFog(compactedLog).postSteps]);
    expect([failedSteps, summaries]).toEqual([[10], [{ message: 6, cut: 6 }]]);
  });

  it("counts the text of an attached document", () => {
    const data = "Refunds are paid within thirty days. ".repeat(100);
    const content = [{ type: "document", source: { type: "text", media_type: "text/plain", data } }];
    const { messages } = readTranscript({ messages: [{ role: "user", content }] });
    expect(runningTotals(messages)).toEqual([0, countTokens(data)]);
  });

  it("compares a summary with the history that it covers, not with the tail that was retained", () => {
    const transcript = readTranscript(compactedLog);
    const messages = transcript.messages.map((message) =>
      message.compaction ? { ...message, compaction: { retainedBefore: 2 } } : message,
    );
    expect(new Session({ ...transcript, messages }).outline().summaries).toEqual([{ message: 6, cut: 4 }]);
  });

  it.each(FORMATS)("offers cuts at which a request for %s can be compacted", (format) => {
    const { session, settings } = open(toRequest(format, generateConversation({ seed: 2, steps: 14 })), {
      budget: 2500,
    });
    const statuses = session.outline().cuts.map((cut) => {
      const at = { ...settings, mode: "compact" as const, cut };
      const { before, after, tokensBefore, tokensAfter } = session.details(at);
      const sum = (spending) => Object.values(spending).reduce((a, b) => a + b);
      expect([sum(before), sum(after)]).toEqual([expect.closeTo(tokensBefore), expect.closeTo(tokensAfter)]);
      return session.result(at).request.status;
    });
    expect(new Set(statuses)).toEqual(new Set(["unchanged", "compacted"]));
  });
});

it("gives the library's packet and the same marks, whatever was asked before", () => {
  const { session, settings } = open(sampleRequest());
  for (const options of [{ budget: 9000 }, { budget: 600 }, { budget: 600, pins: ["Ship it"] }, { budget: 2000 }]) {
    expect(session.result({ ...settings, options }).text).toBe(buildPacket(sampleRequest(), options).text);
    const fresh = open(sampleRequest(), options);
    expect(session.listing(fresh.settings, WHOLE)).toEqual(fresh.session.listing(fresh.settings, WHOLE));
  }
});

describe.each(["augment", "replace"] as const)("%s mode", (mode) => {
  const request = toRequest("anthropic", generateConversation({ steps: 60, resultLines: 40 }));

  it.each([
    ["a log, with a packet's budget", compactedLog, { packetBudget: 200 }],
    ["a request that fits, with a packet's budget", sampleRequest(), { budget: 30_000, packetBudget: 500 }],
    ["a request that is cut", request, { budget: 5000 }],
    ["a request past its trigger", request, { budget: 4000, trigger: 12_000 }],
    ["a request past its trigger, with the note", request, { budget: 4000, trigger: 12_000, note: true }],
  ])("shows the packet that is in the prompt, for %s", (_, input, options) => {
    const { session, settings } = open(input, options);
    expect(session.result({ ...settings, mode }).text).toBe(compactionInput(input, { ...options, mode }).packet);
  });

  it("gives the request's budget where nothing is cut", () => {
    const { session, settings } = open(sampleRequest());
    expect(session.result({ ...settings, mode }).budget).toBe(60_000);
  });
});

it("reads a trajectory's commands as calls at an earlier cut too", async () => {
  const ran = (command: string, output: string) => [
    { role: "assistant", content: `THOUGHT: Next.\n\n\`\`\`bash\n${command}\n\`\`\`` },
    { role: "user", content: `<returncode>1</returncode>\n<output>\n${output}\n</output>` },
  ];
  const earlier = [{ role: "user", content: "Fix the totals." }, ...ran("pytest", "FAILED test_totals.py::test_sum")];
  const session = await Session.open(new Blob([JSON.stringify([...earlier, ...ran("ls missing", "No such file")])]));
  const { text } = session.result({ options: {}, mode: "packet", cut: earlier.length });
  expect(text).toContain("`pytest`");
  expect(text).toBe(buildPacket(earlier).text);
});

it("counts both sides with the tokenizer that the options name", async () => {
  const ranks = encodeURIComponent(JSON.stringify(gpt2));
  await loadEncoding(`data:application/json,${ranks}`);
  const text = "設定を変えないで。".repeat(20);
  const { session, settings } = open([{ role: "user", content: text }], { tokenizer: "gpt2" });
  expect(session.details(settings).tokensBefore).toBe(new Tiktoken(gpt2).encode(text).length);
});
