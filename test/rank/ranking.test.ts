import { describe, expect, it } from "vitest";
import { fitRanking } from "../../bench/fit/fit.ts";
import { resolveLabels } from "../../bench/fit/labels.ts";
import { buildPacket, registerPolicy } from "../../src/index.ts";
import { readTranscript } from "../../src/input/read.ts";
import { Column, FEATURES } from "../../src/rank/features.ts";
import { precisionFrontier } from "../../src/rank/policies.ts";
import { pointerTo } from "../../src/transcript/pointer.ts";
import { eventWith, Talk } from "../support/talk.ts";

describe("the weights", () => {
  it("name every feature, each with its sign", () => {
    expect(Object.keys(precisionFrontier.ranking)).toEqual(Object.keys(FEATURES));
    const wrong = Object.entries(precisionFrontier.ranking).filter(
      ([name, points]) => FEATURES[name] === (points > 0 ? "-" : "+") && points !== 0,
    );
    expect(wrong).toEqual([]);
  });

  it("give a policy the prominence that the receipt's features add up to", () => {
    const seen = new Map();
    const ranking = { reply: 64, listItem: -32, names: 16 };
    registerPolicy({ name: "watched", ranking, worth: ({ text, prominence }) => seen.set(text, prominence).size });
    const talk = new Talk().user("What changed?").agent("Two things happened here.\n\n- totals moved to src/total.ts");
    const { receipt } = buildPacket(talk.request, { policy: "watched" });
    expect(eventWith(receipt, "totals moved").features).toEqual(ranking);
    expect(seen.get("Two things happened here.")).toBe(4);
    expect(seen.get("- totals moved to src/total.ts")).toBeCloseTo(2 ** 1.5, 10);
  });

  it.each([
    [{ loudness: 3 }, 'no feature named "loudness"'],
    [{ reply: 0.5 }, "no 16-bit integer"],
    [{ reply: 40000 }, "no 16-bit integer"],
  ])("%j are refused", (ranking, message) => {
    expect(() => registerPolicy({ name: "odd", ranking, worth: () => 1 })).toThrow(message);
  });
});

describe("the fit", () => {
  const row = (name) => ({
    columns: Uint8Array.of(Column.base, Column[name]),
    values: Uint8Array.of(1, 1),
    tokens: 50,
    isRequired: false,
  });
  const needing = (name) => {
    const names = ["reply", "narration", "code", "ruleCue"];
    const rows = Array.from({ length: 200 }, (_, at) => row(names[at % 4]));
    const targets = [0, 4, 8].map((at) => ({ kind: "state", alternatives: [[[at + names.indexOf(name)]]] }));
    return fitRanking([{ source: "labelled", rows, targets }]);
  };

  it("favours the feature that the needed lines have", () => {
    const [first, second] = [needing("reply"), needing("narration")];
    expect(first.reply).toBeGreaterThan(first.narration + 32);
    expect(second.narration).toBeGreaterThan(second.reply + 32);
  });

  it("holds a weight to its sign, whatever the labels say", () => {
    expect(needing("code")).toMatchObject({ code: 0, ruleCue: 0 });
  });

  it("finds labelled words by their offsets, and refuses another log", () => {
    const said = "Fix the totals. Never force-push.";
    const { messages } = readTranscript(new Talk().user(said).agent("Done.").request);
    const labels = {
      log: "a",
      cut: [pointerTo("Done."), 0],
      facts: [{ kind: "rule", evidence: [[`${pointerTo(said)}.16+16`]] }],
    };
    expect(resolveLabels(labels, messages)).toMatchObject({ cut: 1, facts: [{ evidence: [["Never force-push"]] }] });
    expect(() => resolveLabels(labels, messages.slice(1))).toThrow("no part has the pointer");
  });
});
