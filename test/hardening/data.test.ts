import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { buildPacket, compact, measureFog, recall } from "../../src/index.ts";
import { INHERITED_KEYS } from "../fuzz/text.ts";
import { cli } from "../support/cli.ts";
import { generateConversation } from "../support/conversation.ts";
import { claudeCodeLog, jsonLines } from "../support/logs.ts";
import { entriesOf, FORMATS, toRequest } from "../support/requests.ts";
import { Talk } from "../support/talk.ts";

const folder = mkdtempSync(join(tmpdir(), "data-"));
afterAll(() => rmSync(folder, { recursive: true }));

function fileOf(name: string, text: string) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

describe.each(INHERITED_KEYS)("%s is data", (key) => {
  test("as a tool, a call's id, an argument, a file, a program and a branch", () => {
    const talk = new Talk()
      .user(`Never rename ${key}.`)
      .tool(key, { [key]: { [key]: "innermost" } }, "done")
      .tool("Bash", { command: [{ [key]: 1 }] }, "done")
      .tool("TaskUpdate", { taskId: { [key]: 1 }, status: { [key]: 1 }, subject: key }, "done")
      .tool("write_stdin", { session_id: { [key]: 1 } }, "done")
      .edit(key)
      .run(`${key} && git ${key} && git checkout -b ${key}`, `Switched to a new branch '${key}'`);
    const request = JSON.stringify(talk.request).replaceAll(/toolu_\d+/g, key);
    expect(buildPacket(request).text).toContain(`branch ${key}`);
    expect(recall(request, "innermost")[0].source.tool).toBe(key);
    expect(measureFog(request).baselineSteps).toBe(6);
  });

  test.each(FORMATS)("as a field that compact passes on, in %s", (format) => {
    const plain = toRequest(format, generateConversation());
    const field = `{"${key}":{"polluted":true},`;
    const newest = JSON.stringify(entriesOf(format, plain).at(-1));
    const marked = field + newest.slice(1);
    const body =
      field +
      JSON.stringify(plain)
        .slice(1)
        .replace(`${newest}]`, () => `${marked}]`);
    const { status, request } = compact(JSON.parse(body), { budget: 1500 });
    expect(status).toBe("compacted");
    expect(JSON.stringify(request).startsWith(field)).toBe(true);
    expect(JSON.stringify(request)).toContain(marked);
    expect(request.polluted ?? {}.polluted).toBeUndefined();
  });
});

describe("control characters don't reach the terminal", () => {
  const NOISE = "\x1b[2J\x1b]0;title\x07\x9b1m\b\r\x7f\u202e";
  const talk = new Talk()
    .user(`Never ${NOISE} skip the marker.`)
    .busy(8)
    .tool(`tool${NOISE}`, { [NOISE]: NOISE }, NOISE)
    .edit(`/repo/${NOISE}.ts`)
    .run(`git commit -m "${NOISE}"`, `[a\x07b abc1234] ${NOISE}`)
    .run(`npm test ${NOISE}`, `FAIL marker ${NOISE}`, true);
  const files = {
    "a request": fileOf("request.json", JSON.stringify(talk.request)),
    "a log with odd records": fileOf("log.jsonl", `${jsonLines([...claudeCodeLog, { type: NOISE }])}{${NOISE}\n`),
    "an unknown role": fileOf("role.json", JSON.stringify([{ role: NOISE }])),
    "a missing file": join(folder, `${NOISE}.jsonl`),
  };
  const commands = [["packet"], ["compact", "--budget", "900"], ["explain"], ["recall", "marker"], ["fog"]];

  test.each(Object.keys(files))("from %s", async (name) => {
    for (const [command, ...rest] of commands.flatMap((words) => [words, [...words, "--json"]])) {
      const { stdout, stderr } = await cli(command, files[name], ...rest);
      expect(stdout + stderr).not.toBe("");
      expect(stdout + stderr, [command, ...rest].join(" ")).not.toMatch(/[^\P{Cc}\t\n]|\u202e|Unexpected failure/u);
    }
  });
});

describe("the compact command keeps the digits of a large integer", () => {
  const DIGITS = "12345678901234567891";
  const { request } = new Talk().busy(8).tool("lookup", { order: 424242 }, "found");
  const layouts = {
    "one line": JSON.stringify({ ...request, seed: 424242 }),
    indented: JSON.stringify({ ...request, seed: 424242 }, null, 2),
    "a message a line": jsonLines(request.messages),
  };

  test.each(Object.keys(layouts))("%s", async (layout) => {
    const file = fileOf("digits.json", layouts[layout].replaceAll("424242", DIGITS));
    for (const flags of [
      ["--budget", "900"],
      ["--budget", "900", "--json"],
      ["--budget", "900000"],
    ]) {
      const { stdout } = await cli("compact", file, ...flags);
      expect(stdout).toContain(`"order":${DIGITS}}`);
      expect(stdout.includes(`"seed":${DIGITS}}`)).toBe(layouts[layout].includes("seed"));
    }
  });
});
