import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compact } from "../../src/compact/compact.ts";
import { recall } from "../../src/compact/recall.ts";
import { readTranscript } from "../../src/input/read.ts";
import { partText } from "../../src/transcript/pointer.ts";
import { replayCuts } from "../compact/helpers.ts";
import { generateConversation } from "../support/conversation.ts";
import { validate } from "../support/providers/validate.ts";
import { replay } from "../support/replay.ts";
import { ALL_FORMATS, entriesOf, type Json, toRequest } from "../support/requests.ts";
import { deepFreeze, recount } from "./helpers.ts";

const TIMEOUT = 120_000;
const cases = fc.record({
  format: fc.constantFrom(...ALL_FORMATS),
  budget: fc.integer({ min: 700, max: 3000 }),
  conversation: fc.record({
    seed: fc.nat(),
    steps: fc.constant(50),
    thinking: fc.constantFrom(0, 0.5, 1),
    userShare: fc.constantFrom(0, 0.1, 0.5),
    resultLines: fc.constantFrom(25, 60, 300),
  }),
});
const check = (numRuns: number, holds: (value: typeof cases extends fc.Arbitrary<infer V> ? V : never) => void) =>
  fc.assert(fc.property(cases, holds), { seed: 4, numRuns, endOnFailure: true });

test("both engines give the same bytes", { timeout: TIMEOUT }, () => {
  check(20, ({ format, budget, conversation }) => {
    const request = toRequest(format, generateConversation(conversation));
    for (const trigger of [undefined, 2 * budget]) {
      const [wasm, js] = (["wasm", "js"] as const).map((engine) => compact(request, { budget, trigger, engine }));
      expect([wasm?.receipt.engine, js?.receipt.engine]).toEqual(["wasm", "js"]);
      expect(JSON.stringify(js?.request)).toBe(JSON.stringify(wasm?.request));
    }
  });
});

describe.each(["wasm", "js"] as const)("on the %s engine", { timeout: TIMEOUT }, (engine) => {
  test("a rewritten request is valid, within budget, and needs no second rewrite", () => {
    check(30, ({ format, budget, conversation }) => {
      const request = deepFreeze(toRequest(format, generateConversation(conversation)));
      const { status, request: sent, receipt } = compact(request, { budget, engine });
      expect([status, validate(format, sent)]).toEqual(["compacted", []]);
      expect(recount(sent)).toBeLessThanOrEqual(receipt.tokensAfter);
      expect(receipt.tokensAfter).toBeLessThanOrEqual(budget);
      expect(compact(sent, { budget, engine }).request).toBe(sent);
    });
  });

  test("in the loop every request is accepted, and extends the one before until the cut moves", () => {
    check(10, ({ format, budget, conversation }) => {
      const options = { budget, trigger: 2 * budget, engine };
      let previous: Json[] = [];
      let latest: Json;
      const moves: number[] = [];
      replay(format, generateConversation(conversation), (request) => {
        const { request: sent, receipt } = compact(request, options);
        const entries = entriesOf(format, sent);
        if (!receipt.movedCut) expect(JSON.stringify(entries.slice(0, previous.length))).toBe(JSON.stringify(previous));
        expect(receipt.tokensAfter).toBeLessThanOrEqual(receipt.movedCut ? budget : options.trigger);
        if (receipt.movedCut) moves.push(readTranscript(request).messages.length);
        [previous, latest] = [entries, request];
        return sent;
      });
      expect(moves.length).toBeGreaterThan(0);
      expect(replayCuts(latest, options).map(({ at }) => at)).toEqual(moves);
    });
  });

  test("every pointer in a rewritten request resolves from the full history", () => {
    check(10, ({ format, budget, conversation }) => {
      const request = toRequest(format, generateConversation(conversation));
      const sent = JSON.stringify(compact(request, { budget, trigger: 2 * budget, engine }).request);
      const originals = readTranscript(request).messages.flatMap(({ parts }) => parts.map(partText));
      const pointers = new Set(sent.match(/(?<=\[|left out, at )[g-z][a-z]{3}\d{3}(?:\.\d+)?(?=\]| …)/g));
      expect(pointers.size).toBeGreaterThan(0);
      for (const pointer of pointers) {
        const opening = recall(request, pointer)[0]?.text.slice(0, 40);
        expect(
          originals.some((text) => opening && text.includes(opening)),
          pointer,
        ).toBe(true);
      }
    });
  });
});
