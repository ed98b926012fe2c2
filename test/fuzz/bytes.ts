import { deepStrictEqual, ok, strictEqual } from "node:assert";
import { ContextLedgerError, compact, compactBytes, createCache } from "../../src/index.ts";
import { generateConversation, randomSource } from "../support/conversation.ts";
import { ALL_FORMATS, entriesOf, type Json, toRequest } from "../support/requests.ts";
import { anyText, type Random } from "./text.ts";

/** Other JSON for the same value: white space, needless escapes, and earlier duplicates of keys. */
function respell(value: Json, random: Random): string {
  const { next, pick } = random;
  const space = () => (next() < 0.1 ? pick([" ", "\n", "\t", "\r\n  "]) : "");
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  if (typeof value === "string" && next() < 0.1)
    return `"${value.replace(/./gs, (unit) => (next() < 0.2 || /[\ud800-\udfff]/.test(unit) ? escaped(unit) : JSON.stringify(unit).slice(1, -1)))}"`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const inner = (item: Json) => space() + respell(item, random) + space();
  if (Array.isArray(value)) return `[${value.map(inner)}${space()}]`;
  const members = Object.entries(value).flatMap(([key, item]) => [
    ...(next() < 0.02 ? [`${inner(key)}:${pick(["null", "[1]", '[{"role":"user"}]', '"]"'])}`] : []),
    `${inner(key)}:${inner(item)}`,
  ]);
  return `{${members}${space()}}`;
}

function shuffled(value: Json, random: Random): Json {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => shuffled(item, random));
  const members = Object.entries(value).map(([key, item]) => [key, shuffled(item, random)]);
  return Object.fromEntries(members.sort(() => random.next() - 0.5));
}

function damage(bytes: Buffer, { next, upTo, pick }: Random): Buffer {
  const at = upTo(bytes.length) - 1;
  if (next() < 0.2) return bytes.subarray(0, at);
  const inserted = Buffer.from(pick([...'x"\\,:[]{} \0\x7f\xff', "", "\xed\xa0\x80"]), "latin1");
  return Buffer.concat([bytes.subarray(0, at), inserted, bytes.subarray(at + upTo(2) - 1)]);
}

function outcome(work: () => Json): Json {
  try {
    const { status, request, body, packet, receipt } = work();
    return [status, packet, receipt.tokensAfter, body ? JSON.parse(Buffer.from(body).toString()) : request];
  } catch (error) {
    ok(error instanceof SyntaxError || (error instanceof ContextLedgerError && error.code !== "engine-failure"), error);
    return "refused";
  }
}

/** A conversation that grows through one cache, with an edit anywhere in some of its requests. */
export function fuzzBytes(seed: number): void {
  const random = randomSource(seed);
  const { next, pick, upTo } = random;
  const format = pick(ALL_FORMATS);
  const turns = generateConversation({ seed, steps: 24, thinking: 0.3, resultLines: 12 });
  turns.splice(upTo(turns.length), 0, { role: "user", text: `${anyText(random).slice(0, 300)} \ud83d.` });
  const whole = shuffled(toRequest(format, turns), random);
  const isBare = next() < 0.2;
  const options = {
    budget: 900,
    trigger: next() < 0.8 ? 1800 : undefined,
    note: true,
    engine: pick(["wasm", "js"] as const),
  };
  const cache = createCache();

  const entries = entriesOf(format, whole);
  const later = entries.splice(entries.length - 8);
  for (const entry of later) {
    entries.push(entry);
    const intact = Buffer.from(respell(isBare ? entries : whole, randomSource(seed + upTo(2))));
    const bytes = next() < 0.5 ? damage(intact, random) : intact;
    let sent: Uint8Array | undefined;
    const actual = outcome(() => {
      const result = compactBytes(bytes, { ...options, cache });
      sent = result.body;
      return result;
    });
    deepStrictEqual(
      actual,
      outcome(() => compact(JSON.parse(bytes.toString()), options)),
    );
    if (sent) strictEqual(Buffer.compare(sent, compactBytes(bytes, { ...options, cache: createCache() }).body), 0);
    if (sent) JSON.parse(bytes.toString());
  }
}
