import { deepStrictEqual, ok, strictEqual } from "node:assert";
import { gzipSync } from "node:zlib";
import { AnchorKind, Trait, Voice } from "../../src/bindings/engine.ts";
import { getEngine } from "../../src/bindings/engines.ts";
import {
  buildPacket,
  ContextLedgerError,
  compact,
  countTokens,
  measureFog,
  readBytes,
  recall,
} from "../../src/index.ts";
import { readTranscript } from "../../src/input/read.ts";
import { readOutput } from "../../src/ledger/output/read-output.ts";
import { findSecrets } from "../../src/ledger/secrets.ts";
import { readShell } from "../../src/ledger/shell/read-shell.ts";
import { randomSource } from "../support/conversation.ts";
import { fuzzBytes } from "./bytes.ts";
import { anyFile, anyRequest, damaged } from "./documents.ts";
import { anyText, type Random } from "./text.ts";

const CONTROL = /[^\P{Cc}\t\n]/u;

/** Any other error is a finding, and so is a trap, although it is typed. */
function refusal(error: unknown) {
  if (error instanceof ContextLedgerError && error.code !== "engine-failure") return { refused: error.code };
  throw error;
}

function attempt(work: () => unknown) {
  try {
    return work();
  } catch (error) {
    return refusal(error);
  }
}

function anyWeights({ next, upTo }: Random) {
  const weight = () => (next() < 0.9 ? upTo(1000) - 500 : upTo(2 ** 32) | 0);
  const table = (names: object) => Object.fromEntries(Object.keys(names).map((name) => [name, weight()]));
  return {
    ...table({ recency: 0, anchorCap: 0, lineAnchorCap: 0 }),
    ...{ mention: table(Voice), anchor: table(AnchorKind), voice: table(Voice), trait: table(Trait) },
    halfLife: upTo(100) - 1,
  };
}

const WEIGHTS = Array.from({ length: 200 }, (_, seed) => anyWeights(randomSource(seed)));

function kernel(random: Random) {
  const { pick, upTo } = random;
  const weights = pick(WEIGHTS);
  const passage = () => ({ text: anyText(random), voice: pick(Object.values(Voice)), age: upTo(300) - 1 });
  const passages = Array.from({ length: upTo(2) }, passage);
  const [wasm, js] = [getEngine("wasm"), getEngine("js")];
  deepStrictEqual(wasm.scan(passages, weights), js.scan(passages, weights));
  for (const { text } of passages) strictEqual(wasm.countTokens(text), js.countTokens(text));
}

function rules(random: Random) {
  const text = anyText(random);
  const { summary, failures } = readOutput(text);
  const spans = [summary, failures.flat(), findSecrets(text), readShell(text).map(({ span }) => span)].flat();
  for (const { start, end } of spans) ok(start >= 0 && start <= end && end <= text.length, "A span lies outside");
}

async function readers(random: Random) {
  const { next, upTo } = random;
  const plain = Buffer.from(anyFile(random));
  const whole = attempt(() => readTranscript(plain));
  const bytes = next() < 0.1 ? gzipSync(plain) : plain;
  const isIntact = next() < 0.9;
  if (!isIntact) bytes[upTo(bytes.length) - 1] = upTo(255);
  async function* pieces() {
    for (let start = 0, end = upTo(8); start < bytes.length; start = end, end += upTo(600)) {
      yield bytes.subarray(start, end);
    }
  }
  const streamed = await readBytes(pieces()).catch(refusal);
  if (isIntact) deepStrictEqual(streamed, whole);
}

function pipeline(random: Random) {
  const { next, pick, upTo } = random;
  const input = next() < 0.4 ? anyFile(random) : damaged(random, anyRequest(random, 10), pick([0, 0, 0.003, 0.02]));
  const before = JSON.stringify(input);
  const budget = upTo(pick([100, 600, 600, 2000]));
  const pins = next() < 0.1 ? [`pin ${anyText(random, 4)}`] : [];
  const limits = { budget, pins, ...(next() < 0.5 && { trigger: budget + upTo(budget) }) };

  const [wasm, js] = (["wasm", "js"] as const).map((engine) => [
    attempt(() => {
      const { text, tokens, receipt } = buildPacket(input, { budget, pins, engine });
      ok(countTokens(text) === tokens && tokens <= budget, "The packet is over its budget");
      ok(!CONTROL.test(text), "The packet holds a control character");
      ok(text === "" || text.split("</context-ledger>").length === 2, "The packet closes early");
      return { text, events: receipt.events };
    }),
    attempt(() => {
      const { status, request, receipt } = compact(input, { ...limits, engine });
      ok(status !== "compacted" || receipt.tokensAfter <= (limits.trigger ?? budget), "The request is over its budget");
      return { status, request: JSON.stringify(request) };
    }),
  ]);
  deepStrictEqual(wasm, js);
  attempt(() => recall(input, wasm[0].events?.at(-1)?.pointer ?? "gabc123"));
  attempt(() => recall(input, anyText(random, 4)));
  attempt(() => measureFog(input));
  strictEqual(JSON.stringify(input), before, "The input was changed");
  deepStrictEqual(Object.keys(Object.prototype), []);
}

function bytePath({ upTo }: Random) {
  fuzzBytes(upTo(2 ** 30));
}

/** Each target has this many of every 1,000 inputs: the dearer it is, the fewer. */
const SHARES = new Map([
  [kernel, 500],
  [rules, 289],
  [readers, 200],
  [pipeline, 10],
  [bytePath, 1],
]);
const ROTA = [...SHARES].flatMap(([target, share]) => Array(share).fill(target));

export const targetOf = (seed: number): string => ROTA[seed % ROTA.length].name;

/** Makes one input from the seed alone and checks it. Rejects on a finding. */
export async function fuzz(seed: number) {
  // Neighbouring seeds would otherwise start alike.
  await ROTA[seed % ROTA.length](randomSource(Math.imul(seed, 0x9e3779b1)));
}
