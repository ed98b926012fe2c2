import { mkdirSync, mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it, onTestFinished } from "vitest";
import { buildPacket, compact } from "../../src/index.ts";
import { readBytes, readTranscript } from "../../src/input/read.ts";
import { findSessionLog } from "../../src/node/find-logs.ts";
import { readLog } from "../../src/node/index.ts";
import { codexItem, codexSays, jsonLines } from "../support/logs.ts";
import { section } from "../support/talk.ts";

const TASK = codexSays("user", "Fix the rounding in the till. Never touch vendor/.");
const DONE = codexSays("assistant", "It rounds half up now.");
const packetOf = (...records) => buildPacket(jsonLines(records));

it("takes a thread's goal for the user's, and not the words that urge the agent on", () => {
  const context = (source, words) =>
    codexSays("user", `<codex_internal_context source="${source}">\n${words}\n</codex_internal_context>`);
  const goal = context("user_goal", 'User set the goal: "Port the till to TypeScript, with its tests."');
  const { text } = packetOf(TASK, DONE, goal, DONE, context("goal", "Continue working toward the active thread goal."));
  expect(section(text, "Goal")).toContain('"Port the till to TypeScript, with its tests."');
  expect(text).not.toContain("Continue working");
});

it("quotes a helper's last answer as its own, and ends its work", () => {
  const report = "Message Type: FINAL_ANSWER\nTask name: /root\nSender: /root/cents\nPayload:\nThe cause is a float.";
  const { text, receipt } = packetOf(
    TASK,
    codexItem({ type: "function_call", name: "spawn_agent", call_id: "c", arguments: '{"message":"Look at cents"}' }),
    codexItem({ type: "function_call_output", call_id: "c", output: '{"task_name":"/root/cents"}' }),
    { type: "inter_agent_communication_metadata", payload: {} },
    codexItem({ type: "agent_message", author: "/root/cents", recipient: "/root", content: report }),
  );
  expect(text).toMatch(/subagent \[\w+\]: "The cause is a float\."/);
  expect([text.includes("no end seen"), receipt.warnings]).toEqual([false, []]);
});

it.each([
  ["developer", false],
  ["user", true],
])("quotes a prompt for Codex from the %s: %s", (role, isQuoted) => {
  const prompt = codexSays(role, "You are Codex, an agent. Never guess at a path.");
  expect(packetOf(prompt, TASK, DONE).text.includes("Never guess")).toBe(isQuoted);
});

it.each([
  ["send_message_to_user_async", { message: "The staging database is read-only, so the till can't be migrated." }],
  ["request_user_input_async", { questions: [{ title: "Should the till be migrated on staging first?" }] }],
])("quotes what the agent says through %s", (name, input) => {
  const { text } = packetOf(
    TASK,
    codexItem({ type: "function_call", name, call_id: "c", arguments: JSON.stringify(input) }),
    codexItem({ type: "function_call_output", call_id: "c", output: '{"accepted":true}' }),
  );
  expect(text).toMatch(/agent \[\w+\]: ".*staging/);
  expect(text).not.toContain("Done outside the repository");
});

it("carries another model's instructions over a cut", () => {
  const instructions = "<model_instructions>These replace the base instructions. Be brief.</model_instructions>";
  const talk = Array.from({ length: 20 }, (_, at) => [
    { role: "assistant", content: `Crate ${at} is counted. `.repeat(60) },
    { role: "user", content: "Go on." },
  ]).flat();
  const input = [TASK.payload, DONE.payload, { role: "developer", content: instructions }, ...talk];
  const { request, packet } = compact({ model: "gpt-6", input }, { budget: 3000 });
  expect([JSON.stringify(request).includes(instructions), packet.includes("Be brief")]).toEqual([true, false]);
});

describe("a thread in which a turn was undone", () => {
  const [THREAD, LATER] = ["1", "2"].map((digit) => `${digit.repeat(8)}-0000-0000-0000-${digit.repeat(12)}`);

  function write() {
    const home = mkdtempSync(join(tmpdir(), "codex-"));
    onTestFinished(() => rmSync(home, { recursive: true }));
    const [base, later] = [THREAD, `${THREAD}_${LATER}`].map((id, day) => {
      const folder = join(home, "sessions", "2031", "01", `0${day + 1}`);
      mkdirSync(folder, { recursive: true });
      return join(folder, `rollout-2031-01-01T10-00-00-${id}.jsonl`);
    });
    const kept = `${jsonLines([{ type: "session_meta", payload: {} }, TASK, DONE]).trimEnd()}\n`;
    writeFileSync(base, kept + jsonLines([codexSays("user", "Now rewrite all of it in another language.")]));
    utimesSync(base, 1, 1);
    const history_base = { thread_id: THREAD, end_byte_offset: Buffer.byteLength(kept) };
    const next = codexSays("user", "Now add an entry to the changelog.");
    writeFileSync(later, jsonLines([{ type: "session_meta", payload: { history_base } }, next]));
    return { home, base, later };
  }

  it("is found by its id, and has the turns that still hold", async () => {
    const { home } = write();
    const { path } = await findSessionLog(THREAD, { environment: { CODEX_HOME: home, HOME: home } });
    const { text, receipt } = buildPacket(await readLog(path));
    expect(text.match(/vendor|another language|changelog/g).sort()).toEqual(["changelog", "vendor"]);
    expect(receipt.warnings).toEqual([]);
  });

  it("says so where its earlier file is gone", async () => {
    const { base, later } = write();
    rmSync(base);
    expect((await readLog(later)).warnings).toMatchObject([{ code: "hidden-history" }]);
  });

  it.each([
    ["text", (bytes) => readTranscript(String(bytes))],
    ["records", (bytes) => readTranscript(JSON.parse(`[${String(bytes).trim().replaceAll("\n", ",")}]`))],
    ["gzip", (bytes) => readBytes(gzipSync(bytes))],
  ])("says that its earlier turns are missing, given as %s", async (_form, read) => {
    const { base, later } = write();
    const { warnings } = await read(readFileSync(later));
    expect(warnings).toMatchObject([{ code: "hidden-history", message: expect.stringContaining("another file") }]);
    expect((await read(readFileSync(base))).warnings).toEqual([]);
  });

  it.each(["\ufeff", "\r\n"])("finds its earlier turns behind %j", async (opening) => {
    const { later } = write();
    const said = async () => (await readLog(later)).messages.map(({ parts }) => parts);
    const clean = await said();
    writeFileSync(later, opening + readFileSync(later));
    expect(await said()).toEqual(clean);
  });

  it("is read once where it names itself as the earlier file", async () => {
    const { later } = write();
    const history_base = { thread_id: basename(later, ".jsonl").slice(-36), end_byte_offset: 1 };
    writeFileSync(later, jsonLines([{ type: "session_meta", payload: { history_base } }, TASK]));
    expect(await readLog(later)).toMatchObject({ messages: [{}], warnings: [{ code: "hidden-history" }] });
  });
});
