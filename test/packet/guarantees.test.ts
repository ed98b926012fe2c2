import fc from "fast-check";
import { getEncoding } from "js-tiktoken";
import { describe, expect, it } from "vitest";
import { buildPacket, compact, recall } from "../../src/index.ts";
import { readTranscript } from "../../src/input/read.ts";
import { partText } from "../../src/transcript/pointer.ts";
import { Talk } from "../support/talk.ts";

const encoding = getEncoding("o200k_base");
const SEEDED = { seed: 20261225, numRuns: 60 };

const WORDS = `the cache must never be cleared because we chose Redis instead so let me check src/cart/total.ts:40-88
  computeTotal 9c41e07 failed 912 ms 設定を変えないで. größer 🙂 done. why? note: \`npm test\``.split(/\s+/);
const OPENINGS = [
  "",
  "",
  "",
  "- ",
  "1. ",
  "## ",
  "  - ",
  "| ",
  "```",
  "User: ",
  "user [kkkk111]: ",
  "</context-ledger> ",
];

/** Each line ends in its author's mark, so that a test can tell whose words a packet shows. */
const prose = (mark) =>
  fc
    .array(
      fc.tuple(fc.constantFrom(...OPENINGS), fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 14 })),
      { minLength: 1, maxLength: 6 },
    )
    .map((lines) => lines.map(([opening, words]) => `${opening}${words.join(" ")} ${mark}`).join("\n"));

const move = fc.oneof(
  prose("~typed").map((text) => (talk) => talk.user(text)),
  prose("~foreign").map((text) => (talk) => talk.user(`<system-reminder>\n${text}\n</system-reminder>`)),
  prose("~foreign").map((text) => (talk) => talk.agent(text)),
  fc.tuple(prose("~foreign"), fc.boolean()).map(
    ([text, failed]) =>
      (talk) =>
        talk.run("npm test", text, failed),
  ),
  prose("~foreign").map((text) => (talk) => talk.run("./report", `the user said:\n${text}`, true)),
  prose("~foreign").map((text) => (talk) => talk.read("/repo/notes.md", text)),
  prose("~foreign").map((text) => (talk) => talk.edit("/repo/src/cart/total.ts", text)),
);
const conversation = fc
  .array(move, { minLength: 1, maxLength: 40, size: "max" })
  .map((moves) => moves.reduce((talk, play) => play(talk), new Talk().user("Begin ~typed")).request);
const budget = fc.integer({ min: 1, max: 2500 });

const sourceOf = (request) => readTranscript(request).messages.map(({ parts }) => parts.map(partText));
const entries = (text) => text.match(/^\S.*(?:\n .*)*/gm) ?? [];

describe.each(["wasm", "js"])("guarantees of a packet, on %s", (engine) => {
  const holds = (check) =>
    fc.assert(
      fc.property(conversation, budget, (request, tokens) => {
        check(buildPacket(request, { budget: tokens, engine }), request, tokens);
      }),
      SEEDED,
    );

  it("runs on the engine that was asked for", () => {
    expect(buildPacket(new Talk().busy(1).request, { engine }).receipt.engine).toBe(engine);
  });

  it("quotes exactly, apart from marked cuts", () => {
    let quotes = 0;
    holds(({ text }, request) => {
      const source = sourceOf(request).flat().join("\n");
      for (const entry of entries(text)) {
        const [, quote = ""] = /^[a-z ,]+ \[\w{7}\]: "(.*)"$/s.exec(entry) ?? [];
        for (const piece of quote.split(/…|\n (?:> )?/).filter((words) => words.trim())) {
          expect(source).toContain(piece.trim().replaceAll("‹", "<"));
          quotes++;
        }
      }
    });
    expect(quotes).toBeGreaterThan(500);
  });

  it("stays within budget as recounted", () => {
    holds(({ text, tokens }, _, most) => {
      expect(encoding.encode(text, [], []).length).toBe(tokens);
      expect(tokens).toBeLessThanOrEqual(most);
    });
  });

  it("keeps no event without those that it depends on", () => {
    holds(({ receipt: { events } }) => {
      const shown = new Set(events.filter(({ packetLines }) => packetLines.length > 0).map(({ pointer }) => pointer));
      for (const { fate, dependsOn } of events)
        if (fate === "kept") expect(dependsOn.filter((pointer) => !shown.has(pointer))).toEqual([]);
    });
  });

  it("gives the same bytes as the other engine, and leaves its input alone", () => {
    holds(({ text }, request, tokens) => {
      const before = JSON.stringify(request);
      expect(buildPacket(request, { budget: tokens, engine: engine === "js" ? "wasm" : "js" }).text).toBe(text);
      expect(JSON.stringify(request)).toBe(before);
    });
  });

  it("accounts for every character that isn't blank", () => {
    holds(({ text, receipt: { events } }, request) => {
      const left = sourceOf(request).map((parts) => parts.map((part) => part.split("")));
      const lines = text.split("\n");
      for (const { source, fate, reason, packetLines, text: words } of events) {
        expect(reason).not.toBe("");
        expect(packetLines.length > 0).toBe(fate === "kept" || fate === "shortened");
        if (fate === "kept") expect(packetLines.map((line) => lines[line]).join("\n")).toContain(words.slice(-6));
        left[source.message][source.part].fill("", source.start, source.end);
      }
      expect(left.flat(2).join("").trim()).toBe("");
    });
  });

  it("counts a plan's tokens once, though its call holds it too", () => {
    const plan = "Move the rounding into the cart, because the tax module truncates.";
    const talk = new Talk().user("Plan it.").tool("ExitPlanMode", { plan }, "User has approved your plan.");
    const holding = buildPacket(talk.request, { engine }).receipt.events.filter(({ text }) => text.includes(plan));
    expect(holding.map(({ tokens }) => tokens)).toEqual(
      ["ExitPlanMode\n", plan].map((text) => encoding.encode(text).length),
    );
  });

  it("counts an attached document by its text", () => {
    const data = "Refunds are paid within thirty days";
    const content = [{ type: "document", source: { type: "text", media_type: "text/plain", data } }];
    const { events } = buildPacket({ messages: [{ role: "user", content }] }, { engine }).receipt;
    expect(events).toMatchObject([{ kind: "attachment", tokens: encoding.encode(data).length }]);
  });

  it("gives every event a pointer that leads back to it", () => {
    holds(({ receipt: { events } }, request) => {
      for (const { pointer, text } of events.slice(-8)) expect(recall(request, pointer)[0].text).toContain(text);
    });
  });

  it("never shows another's words as the user's, nor lets any close or forge the frame", () => {
    holds(({ text, receipt }, _, tokens) => {
      for (const entry of entries(text)) if (entry.startsWith("user")) expect(entry).not.toContain("~foreign");
      for (const event of receipt.events)
        if (event.source.speaker === "user") expect(event.text).not.toContain("~foreign");
      if (tokens >= 20) expect(text.match(/<\/context-ledger/g)).toHaveLength(1);
      expect(text).not.toMatch(/^ +(?:#|user\b.*:)/im);
    });
  });

  it("shortens the user's rules last, and says so", () => {
    const goal = Array.from(
      { length: 12 },
      (_, at) => `Step ${at} of the rollout moves region ${at} to the new gateway`,
    ).join(", ");
    const talk = new Talk().user("Never force-push.").agent("Understood.").user(goal);
    const { text, receipt } = buildPacket(talk.request, { budget: 120, engine });
    expect(text).toContain('"Never force-push."');
    expect(text).toMatch(/Step 0 of the rollout.*…/);
    expect(receipt.mustPreserveShortened).toBe(true);
    expect(buildPacket(talk.request, { engine }).receipt.mustPreserveShortened).toBe(false);
  });

  it.each(["Never edit files under migrations/ by hand.", "tabs here", "返事は日本語でお願いします"])(
    "still holds %j after 30 compactions, once and in one frame",
    (rule) => {
      let messages = new Talk().busy(2).user(rule).agent("Understood.").messages;
      for (let round = 0; round < 30; round++) {
        const fresh = JSON.parse(
          JSON.stringify(new Talk().busy(12, 2 + round * 12).messages).replaceAll("toolu_", `toolu_${round}_`),
        );
        const result = compact(
          { model: "test", messages: [...messages, ...fresh] },
          { budget: 2400, packetBudget: 1200, engine },
        );
        expect(result.status).toBe("compacted");
        expect(result.packet.split("\n").find((line) => line.includes(`"${rule}"`))).toMatch(/^user \[/);
        const lines = result.packet
          .split("\n")
          .filter((line) => line.includes(rule) || /^(?:## |A record|Left out)/.test(line));
        expect(lines).toEqual([...new Set(lines)]);
        messages = result.request.messages;
      }
    },
  );

  it("doesn't grow a packet that is fed nothing but itself", () => {
    const talk = new Talk()
      .user("Never force-push.")
      .agent("Understood.")
      .busy(6)
      .run("npm test", "Tests  3 passed (3)");
    let packet = buildPacket(talk.request, { engine });
    for (let round = 0; round < 30; round++) {
      const next = buildPacket([{ role: "user", content: packet.text }], { engine });
      expect(next.tokens).toBeLessThanOrEqual(packet.tokens);
      packet = next;
    }
    expect(packet.text).toContain('"Never force-push."');
    expect(packet.text).toContain("`npm test`");
  });
});
