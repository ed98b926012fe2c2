import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { getEngine } from "../../src/bindings/engines.ts";
import { openBytes } from "../../src/compact/bytes/open-bytes.ts";
import { compareAsDoubles } from "../../src/compact/bytes/reader.ts";
import { compact, compactBytes, createCache } from "../../src/index.ts";
import { fuzzBytes } from "../fuzz/bytes.ts";
import { generateConversation, RULE, type Turn } from "../support/conversation.ts";
import { replay } from "../support/replay.ts";
import { ALL_FORMATS, type Json, toRequest } from "../support/requests.ts";
import { longConversation, step } from "./helpers.ts";

const options = { budget: 2500, trigger: 5000, note: true };
const bytesOf = (value: Json) => Buffer.from(JSON.stringify(value));
const textOf = (bytes: Uint8Array) => Buffer.from(bytes).toString();

test.each(ALL_FORMATS)("every request of a loop in %s gives the object path's bytes", { timeout: 60_000 }, (format) => {
  const cache = createCache();
  const statuses = new Set<string>();
  replay(format, generateConversation({ steps: 60, thinking: 0.4 }), (request) => {
    const expected = compact(request, options);
    const { status, body, receipt } = compactBytes(bytesOf(request), { ...options, cache });
    expect([status, receipt.tokensAfter, textOf(body)]).toEqual([
      expected.status,
      expected.receipt.tokensAfter,
      JSON.stringify(expected.request),
    ]);
    statuses.add(status);
    return expected.request;
  });
  expect([...statuses]).toEqual(["unchanged", "note-requested", "compacted"]);
});

test("respelled, edited and damaged bodies fare as with JSON.parse and no cache", { timeout: 120_000 }, () => {
  for (let seed = 0; seed < 60; seed++) fuzzBytes(seed);
});

test("both engines find the same end of any bytes", () => {
  const piece = fc.oneof(
    fc.constantFrom(...'"\\{}[],:7.eE é'),
    fc.nat(17).map((n) => "7".repeat(n)),
    fc.nat(140).map((n) => "\\".repeat(n)),
    fc.nat(1100).map((n) => "a".repeat(n)),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 60, size: "max" }), (pieces) => {
      const bytes = Buffer.from(`[[${pieces.join("")}`);
      expect(getEngine("wasm").measureValue(bytes, 0)).toEqual(getEngine("js").measureValue(bytes, 0));
    }),
    { seed: 1, numRuns: 5000 },
  );
});

test("the comparison for runtimes without Buffer sees a change in any bit, also among bytes that read as NaN", () => {
  const known = Uint8Array.from(Buffer.from('"abcde\xf0\x7fand the rest"', "latin1"));
  expect(compareAsDoubles(known, known.slice())).toBe(0);
  for (let bit = 0; bit < known.length * 8; bit++)
    expect(compareAsDoubles(known, known.with(bit >> 3, known[bit >> 3] ^ (1 << (bit & 7))))).toBe(1);
});

test.each(["wasm", "js"] as const)("%s tells the numbers that a double may not hold, wherever they lie", (engine) => {
  const long = ["1234567890123456", "-0.12345678901234", "1e400", "1.5E-400"];
  for (const number of [...long, "123456789012345", "12345678,12345678", '"1e400"', "1,true"])
    for (let indent = 0; indent < 1100; indent += 7) {
      const { hasLongNumber } = getEngine(engine).measureValue(Buffer.from(`[${" ".repeat(indent)}${number}]`), 0);
      expect(hasLongNumber, number).toBe(long.includes(number));
    }
});

describe.each(["wasm", "js"] as const)("%s, reading far ahead", (engine) => {
  const awkward = ["\ud83d", "\u00000", "x".repeat(70_000), 1e300, JSON.parse(`${"[".repeat(70)}${"]".repeat(70)}`)];
  const messages = Array.from({ length: 6000 }, (_, at) => ({
    role: "user",
    content: `${at} é\n`.repeat(at < 2000 ? 1 : at % 50),
    extra: at % 700 === 699 ? awkward[Math.floor(at / 700)] : undefined,
  })).concat(awkward.map((extra) => ({ role: "user", content: "last", extra })));

  test.each([0, 1])("finds every entry, among those that must be read alone, at an indent of %i", (indent) => {
    const body = Buffer.from(JSON.stringify({ messages }, null, indent));
    const { entries, spanAt } = openBytes(body, { engine });
    expect(entries).toHaveLength(messages.length);
    messages.forEach((message, at) => {
      const source = body.toString("utf8", spanAt(at).start, spanAt(at).end);
      expect([entries.at(at), JSON.parse(source), source.trim()]).toEqual([message, message, source]);
    });
  });

  test.each([1, 1500, 4000])("places a fault after %i entries", (count) => {
    const before = Buffer.from(`${JSON.stringify(messages.slice(0, count)).slice(0, -1)},`);
    const body = Buffer.concat([before, Buffer.from(`{"role":tru},${JSON.stringify(messages).slice(1)}`)]);
    expect(() => openBytes(body, { engine })).toThrow(`byte ${before.length}`);
  });
});

test.each(['{"role":tru}', '{"role":"user}'])("the fault in %s is placed there, whatever follows it", (entry) => {
  const before = `[${'{"role":"user","content":"a"},'.repeat(3)}`;
  expect(() => compactBytes(Buffer.from(`${before}${entry},{"role":"user"} {}]`))).toThrow(`byte ${before.length}`);
});

describe("the cache", () => {
  const request = toRequest("anthropic", longConversation());
  const next = toRequest("anthropic", longConversation(step("read", {}, "ok")));

  /** How much text a call has to count. */
  function counting(cache = createCache()) {
    let counted = 0;
    const tokenizer = (text: string) => {
      counted += text.length;
      return text.length / 4;
    };
    return (body: Json, caller?: string) => {
      counted = 0;
      compactBytes(bytesOf(body), { ...options, tokenizer, cache, caller });
      return counted;
    };
  }

  test("survives a new system prompt and a cache mark that moved", () => {
    const work = counting();
    const cold = work(request);
    const marked = structuredClone({ ...next, system: "Billing: 2" });
    marked.messages[0].content = [{ type: "text", text: request.messages[0].content, cache_control: {} }];
    expect(work(marked)).toBeLessThan(cold / 20);
  });

  test("writes the packet's entry again when its cache mark changes", () => {
    const cache = createCache();
    for (const cache_control of [undefined, { type: "ephemeral" }, { type: "ephemeral", ttl: "1h" }, undefined]) {
      const marked = structuredClone(request);
      marked.messages[0].content = [{ type: "text", text: request.messages[0].content, cache_control }];
      const { body } = compactBytes(bytesOf(marked), { ...options, cache });
      expect(JSON.parse(textOf(body)).messages[0].content.at(-1).cache_control).toEqual(cache_control);
    }
  });

  test("sees a reference to hidden history come, stay and go", () => {
    const cache = createCache();
    const body = toRequest("openai-responses", longConversation());
    const [reference, more] = [{ type: "item_reference", id: "a" }, body.input[0]];
    const statuses = [[], [reference], [reference, more], [more, more]].map(
      (added) => compactBytes(bytesOf({ ...body, input: [...body.input, ...added] }), { ...options, cache }).status,
    );
    expect(statuses).toEqual(["compacted", "unchanged", "unchanged", "compacted"]);
  });

  test("is never shared between callers", () => {
    const work = counting();
    const cold = work(request, "a");
    expect(work(request, "b")).toBeGreaterThan(cold * 0.95);
    expect(work(request, "a")).toBeLessThan(cold / 20);
  });

  test("stays within its bytes, and holds a growing conversation once", () => {
    const cache = createCache({ maxBytes: 1_000_000 });
    const work = counting(cache);
    const cold = work(request);
    const one = cache.bytes;
    work(next);
    expect(cache.bytes).toBeLessThan(one * 1.1);
    for (let caller = 0; caller < 10; caller++) work(request, `${caller}`);
    expect(cache.bytes).toBeLessThanOrEqual(1_000_000);
    expect(work(request)).toBeGreaterThan(cold * 0.95);
  });

  test("keeps copies, so the caller may use its buffer again", () => {
    const cache = createCache();
    const buffer = bytesOf(request);
    compactBytes(buffer, { ...options, cache });
    buffer.write("public/", buffer.indexOf("vendor/"));
    expect(compactBytes(buffer, { ...options, cache }).packet).toContain("public/");
  });
});

test("numbers keep their digits, in an entry that is rewritten too", () => {
  const request = toRequest("anthropic", longConversation({ ...step("get", { id: 1234 }, "ok"), thinking: "Hm." }));
  const body = Buffer.from(JSON.stringify({ seed: 1234, ...request }).replaceAll(":1234", ":12345678901234567890"));
  const sent = textOf(compactBytes(body, { budget: 2500 }).body);
  expect([sent.match(/:12345678901234567890/g)?.length, sent.includes("Hm.")]).toEqual([2, false]);
});

test("a gateway can change and add fields", () => {
  const opened = openBytes(bytesOf(toRequest("anthropic", longConversation())));
  const { body } = opened.compact({ budget: 2500 }, { amend: (head) => ({ ...head, tools: [1], added: "é" }) });
  expect(JSON.parse(textOf(body))).toMatchObject({ model: "claude-test", tools: [1], added: "é" });
});

test("a list that a gateway adds to keeps the client's spelling", () => {
  const body = JSON.stringify({ ...toRequest("anthropic", longConversation()), tools: "LIST" });
  const opened = openBytes(Buffer.from(body.replace('"LIST"', '[ { "name": "\\u0061" } ]')));
  const amend = (head: Json) => ({ ...head, tools: [...head.tools, { name: "b" }, 2] });
  expect(textOf(opened.compact({ budget: 2500 }, { amend }).body)).toContain(
    '[ { "name": "\\u0061" } ,{"name":"b"},2]',
  );
});

describe("the bounds on memory", () => {
  const lines = (count: number) => "It is so.\n".repeat(count);
  const compactWith =
    (...turns: Turn[]) =>
    () => {
      const request = toRequest("anthropic", [{ role: "user", text: "Go." }, ...turns, ...longConversation()]);
      return compactBytes(bytesOf(request), { budget: 2500, maxValues: 20_000 });
    };
  const prose: Record<string, (text: string) => Turn> = {
    "a reply": (text) => ({ ...step("Read", { file_path: "a.ts" }, "empty"), text }),
    "a helper's report": (text) => step("Task", { prompt: "Look." }, text),
    "a plan": (plan) => step("ExitPlanMode", { plan }, "User has approved your plan"),
  };
  const texts: typeof prose = {
    "a result": (text) => step("Read", { file_path: "notes.md" }, text),
    "a call": (content) => step("Write", { file_path: "a.ts", content }, "Done"),
  };

  test.each(Object.entries(prose))("leave %s unread where it has too much prose, and say so", (_, turnWith) => {
    expect(compactWith(turnWith(lines(300)))().receipt.warnings).toEqual([]);
    const { packet, receipt } = compactWith(turnWith(lines(9000)))();
    expect(packet).toContain(RULE);
    expect(receipt.warnings.map(({ code }) => code)).toEqual(["unread-prose"]);
    const unread = receipt.events.filter(({ reason }) => reason === "past the limit on prose");
    expect(unread.some(({ text }) => text.includes(lines(8999)))).toBe(true);
  });

  test("leave the oldest prose unread, and never the user's", () => {
    const said = (word: string) => ({
      ...step("Read", { file_path: "a.ts" }, "empty"),
      text: `${word}\n${lines(2400)}`,
    });
    const turns: Turn[] = [{ role: "user", text: `Typed\n${lines(2400)}` }, said("Older"), said("Newer")];
    const body = bytesOf(toRequest("anthropic", [...turns, ...longConversation()]));
    const { events } = compactBytes(body, { budget: 2500, maxValues: 20_000 }).receipt;
    const unread = events.filter(({ reason }) => reason === "past the limit on prose");
    expect(unread.map(({ text }) => text.slice(0, 5))).toEqual(["Older"]);
    expect(compactWith({ role: "user", text: lines(9000) })).toThrow("over the limit of 6666 statements");
  });

  const shell = (command: string) => step("Bash", { command }, "Done");
  const crowds: Record<string, (count: number) => Turn[]> = {
    commands: (count) => Array(count / 100).fill(shell("make; ".repeat(100))),
    files: (count) => Array(count / 100).fill(shell(`rm ${Array.from({ length: 100 }, (_, at) => at).join(" ")}`)),
    words: (count) => Array(count / 50).fill(shell(`make ${"all ".repeat(800)}`)),
    "the user's commands": (count) =>
      Array(count / 100).fill({ role: "user", text: `Ran \`${"a;".repeat(100)}\`\n(no output)` }),
  };

  test.each(Object.entries(crowds))("weigh %s in calls", (_, turnsWith) => {
    expect(compactWith(...turnsWith(2000))().status).toBe("compacted");
    expect(compactWith(...turnsWith(7000))).toThrow("commands and files, are over the limit of 6666 statements");
  });

  test.each(Object.entries(texts))("count the lines of %s", (_, turnWith) => {
    expect(compactWith(turnWith(lines(19_000)))().status).toBe("compacted");
    expect(compactWith(turnWith(lines(21_000)))).toThrow("over the limit of 20000 lines");
  });
});

test.each(
  [
    ["", "empty-input"],
    ['{"messages":[{"role":"user","content":"secret"}', "malformed-input"],
    ['{"messages":[{"role":"user"},7]}', "malformed-input"],
    ['{"name":"secret"}', "not-a-request"],
    [`{"messages":[{"content":${"[".repeat(600)}${"]".repeat(600)}}]}`, "limit-exceeded"],
    [`{"messages":[${'{"role":"user","content":"a"},'.repeat(900_000)}{}]}`, "limit-exceeded"],
    [JSON.stringify([{ role: "user", content: "a\n".repeat(1_100_000) }]), "limit-exceeded"],
    [`{"tools":[${"[],".repeat(2_000_000)}0],"messages":[]}`, "limit-exceeded"],
  ].map(([text, code], at) => [at, code, text]),
)("bad body %i is refused as %s", { timeout: 30_000 }, (_, code, text) => {
  expect(() => compactBytes(Buffer.from(text as string))).toThrow(
    expect.objectContaining({ code, message: expect.not.stringContaining("secret") }),
  );
});

test.each(["gemini", "openai-responses"])("refuses another format's body as %s", (format) => {
  const body = bytesOf({ model: "m", messages: [{ role: "user", content: "Hello." }] });
  expect(() => compactBytes(body, { format })).toThrow(expect.objectContaining({ code: "not-a-request" }));
});
