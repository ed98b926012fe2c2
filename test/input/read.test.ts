import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ContextLedgerError } from "../../src/errors.ts";
import { readBytes, readTranscript } from "../../src/input/read.ts";
import * as logs from "../support/logs.ts";

const { anthropicRequest, claudeCodeLog, jsonLines, outline } = logs;
const clean = jsonLines(claudeCodeLog);
const expected = outline(readTranscript(clean));
const pretty = (value: unknown) => JSON.stringify(value, null, 2);
const utf16 = (text: string) => Buffer.from(text, "utf16le");

async function* inPieces(bytes: Uint8Array, size: number) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

describe("files as people have them", () => {
  it.each([
    ["a byte-order mark", `\uFEFF${clean}`],
    ["UTF-16", utf16(`\uFEFF${clean}`)],
    ["big-endian UTF-16", utf16(`\uFEFF${clean}`).swap16()],
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["CR alone", clean.replaceAll("\n", "\r")],
    ["a comma after each record", clean.replaceAll("\n", ",\n")],
    ["blank lines", `\n \n${clean.replaceAll("\n", "\n\n")}`],
    ["no last line end", clean.trimEnd()],
    ["pretty-printed records", claudeCodeLog.map(pretty).join("\n")],
    ["all records on one line", clean.replaceAll("\n", "")],
    ["an array of records", pretty(claudeCodeLog)],
    ["an array with one record a line", `[\n${clean.trim().replaceAll("\n", ",\n")}\n]`],
    ["gzip", gzipSync(clean)],
    ["gzipped UTF-16", gzipSync(utf16(`\uFEFF${clean}`))],
    ["a pretty-printed request", pretty(anthropicRequest)],
    ["a request in a Markdown fence", `\`\`\`json\n${pretty(anthropicRequest)}\n\`\`\`\n`],
    ["a bare message array", JSON.stringify(anthropicRequest.messages)],
    ["one message a line", jsonLines(anthropicRequest.messages)],
  ])("reads %s, in pieces of any size", async (_, file) => {
    const whole = await readBytes(new Blob([file]).stream());
    expect([outline(whole), whole.warnings]).toEqual([expected, []]);
    for (const size of [1, 7]) expect(await readBytes(inPieces(Buffer.from(file), size))).toEqual(whole);
  });

  it("reads bytes, text and its own result alike", () => {
    const transcript = readTranscript(clean);
    expect(readTranscript(Buffer.from(clean))).toEqual(transcript);
    expect(readTranscript(transcript)).toBe(transcript);
  });

  it("keeps the request, and numbers the lines of one message a line", () => {
    expect(readTranscript(pretty(anthropicRequest)).request).toEqual(anthropicRequest);
    const transcript = readTranscript(`\n${jsonLines(anthropicRequest.messages)}`);
    expect(transcript.request).toEqual(anthropicRequest.messages);
    expect(transcript.messages.map(({ position }) => position.line)).toEqual([2, 3, 4, 5]);
  });
});

describe("damaged logs", () => {
  const record = JSON.stringify(logs.claudeReply("lost", logs.text("lost")));

  it.each([0, 1, 3, 6])("uses the rest when line %i + 1 stops at any character", (before) => {
    const [head, tail] = [jsonLines(claudeCodeLog.slice(0, before)), jsonLines(claudeCodeLog.slice(before))];
    for (let length = 1; length < record.length; length++) {
      const transcript = readTranscript(`${head}${record.slice(0, length)}\n${tail}`);
      expect(outline(transcript)).toEqual(expected);
      expect(transcript.warnings).toMatchObject([{ code: "malformed-record", line: before + 1 }]);
    }
  });

  it("reads a log whose start was cut off at any character", () => {
    for (let start = 1; start < record.length; start++) {
      expect(outline(readTranscript(`${record.slice(start)}\n${clean}`))).toEqual(expected);
    }
  });

  it("warns of an unknown record, and counts those past the twentieth", () => {
    const { warnings } = readTranscript(clean + '{"type":"novel"}\n'.repeat(25));
    expect(warnings[0]).toMatchObject({ code: "unknown-record", line: 7 });
    expect(warnings.at(-1)?.message).toContain("5 more");
  });

  it("warns of bytes in another encoding, but not of a replacement character", () => {
    expect(readTranscript(Buffer.from("User: a caf\uFFFD, please")).warnings).toEqual([]);
    expect(readTranscript(Buffer.from("User: a café, please", "latin1")).warnings[0]?.message).toMatch(/UTF-8/);
  });

  it("loses only the record that was torn inside a character", async () => {
    const torn = Buffer.from(`${record.slice(0, -9)}中`).subarray(0, -1);
    const file = Buffer.concat([torn, Buffer.from(`\n${clean}`)]);
    for (const size of [1, 7, file.length]) expect(outline(await readBytes(inPieces(file, size)))).toEqual(expected);
  });

  it("treats __proto__ as data", () => {
    const line = JSON.stringify(logs.claudeReply("m", { type: "tool_use", id: "__proto__", name: "t", input: "@" }));
    const [part] = readTranscript(line.replace('"@"', '{"__proto__":{"a":1}}')).messages[0].parts;
    expect(Object.keys(part.input)).toEqual(["__proto__"]);
  });
});

describe("bad input", () => {
  it.each([
    ["", "empty-input", /empty/],
    [" \n\r\n", "empty-input", /empty/],
    ["[]", "empty-input", /no messages/],
    [Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"), "binary-input", /binary/],
    [utf16(clean), "binary-input", /UTF-16 without a byte-order mark/],
    [Buffer.alloc(4096), "binary-input", /binary/],
    ['{"name":"hunter2"}', "unrecognised-input", /no known format/],
    ['[{"role":"user"},{"role":"hunter2"}]', "unrecognised-input", /index 1/],
    ["hunter2", "unrecognised-input", /line 1/],
    ['\n{"messages":[{"role":"user","content":"hunter2', "malformed-input", /line 2 is cut short/],
    ['{\n"messages": [\n{"role":"user"} hunter2\n]}', "malformed-input", /line 3/],
    ['{\n"a": [1, true],\n"b": {"c": null,\n},\n"d": 1}', "malformed-input", /line 4 is not valid/],
    [pretty(logs.openCode1Export).replace('"m0"', '"m0'), "malformed-input", /line 8 /],
    [jsonLines([anthropicRequest, anthropicRequest]), "malformed-input", /line 2/],
    [gzipSync(clean).subarray(0, 60), "malformed-input", /gzip/],
    [`\n${"[".repeat(501)}${"]".repeat(501)}`, "limit-exceeded", /line 2 is nested/],
    [gzipSync(Buffer.alloc(2 ** 26, "a")), "limit-exceeded", /gzip data expands/],
  ])("is refused by cause and place, without quoting it (%#)", async (file, code, message) => {
    const error = await readBytes(Buffer.from(file)).catch((thrown) => thrown);
    expect(error).toMatchObject({ name: "ContextLedgerError", code, message: expect.stringMatching(message) });
    expect(error.message).not.toContain("hunter2");
  });

  it("refuses an object that contains itself, and too many messages", () => {
    const circular = { messages: [] as unknown[] };
    circular.messages.push(circular);
    expect(() => readTranscript(circular)).toThrow(/nested over the limit/);
    expect(() => readTranscript(new Array(1_000_001).fill(0))).toThrow(/limit of 1000000 messages/);
  });

  it("gives a transcript or a typed error whatever replaces a field", () => {
    const documents = [
      claudeCodeLog,
      logs.codexLog,
      logs.piLog,
      logs.openCode1Export,
      logs.openCode2Export,
      logs.geminiCliLog,
    ];
    const property = fc.property(
      fc.constantFrom(...documents),
      fc.nat(70),
      fc.jsonValue({ maxDepth: 2 }),
      (document, at, value) => {
        let visited = 0;
        const damaged = JSON.stringify(document, (_, field) => (visited++ === at ? value : field));
        try {
          const parts = readTranscript(damaged).messages.flatMap((message) => message.parts);
          expect(parts.every((part) => typeof (part.text ?? part.name ?? part.label) === "string")).toBe(true);
        } catch (error) {
          if (!(error instanceof ContextLedgerError)) throw error;
        }
      },
    );
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });
});
