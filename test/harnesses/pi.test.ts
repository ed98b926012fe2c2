import { describe, expect, it } from "vitest";
import { standingMaterial } from "../../src/harnesses/standing.ts";
import { buildPacket, compact, recall } from "../../src/index.ts";
import { readTranscript } from "../../src/input/read.ts";
import { pointerTo } from "../../src/transcript/pointer.ts";
import { jsonLines, outline, piSays } from "../support/logs.ts";
import { packet, Talk, under } from "../support/talk.ts";

const read = (...records: unknown[]) => readTranscript(jsonLines([{ type: "session", cwd: "/app" }, ...records]));
const entry = (id: string, parentId: string | null) => ({ ...piSays("user", id), id, parentId });

it("follows the path to the last entry", () => {
  const log = read(entry("a", null), entry("b", "a"), entry("c", "a"), entry("d", "b"));
  expect(outline(log)).toEqual(["user: a", "user: b", "user: d"]);
});

it("loses nothing more when an entry's parent is missing", () => {
  expect(outline(read(entry("a", null), entry("c", "lost")))).toEqual(["user: a", "user: c"]);
});

it.each([{ firstKeptEntryIndex: 2 }, { firstKeptEntryId: "b" }])("counts the messages retained from %j", (start) => {
  const compaction = { type: "compaction", summary: "so far", ...start };
  const log = read(entry("a", null), entry("b", "a"), { type: "model_change" }, piSays("user", "c"), compaction);
  expect(log.messages.at(-1)).toMatchObject({ compaction: { retainedBefore: 2 }, parts: [{ origin: "summary" }] });
});

it("marks a command that the user cancelled", () => {
  const [message] = read(piSays("bashExecution", undefined, { command: "make", output: "", cancelled: true })).messages;
  expect(message.parts[1]).toMatchObject({ failed: false, wasInterrupted: true });
});

it("makes a call and its result of a command that the user ran", () => {
  const [message] = read(piSays("bashExecution", undefined, { command: "ls x", output: "none", exitCode: 2 })).messages;
  expect(message).toMatchObject({
    role: "user",
    parts: [
      { type: "call", id: "command-0", name: "bash", input: { command: "ls x" } },
      { type: "result", callId: "command-0", text: "none", failed: true, exitCode: 2 },
    ],
  });
});

it("doesn't take the summary of a branch in a request for the user's words", () => {
  const summary =
    "The following is a summary of a branch that this conversation came back from:\n\n<summary>\nAdd a Redis cache to the tax module.</summary>";
  const talk = new Talk().user("Fix the rounding in the till.").agent("Looking.").user(summary);
  expect(packet(talk)).toMatch(/^earlier summary \[\w+\]: "Add a Redis cache to the tax module\."$/m);
  const goal = under("Goal", talk);
  expect(goal).toContain("Fix the rounding");
  expect(goal).not.toContain("Redis");
});

describe("changes to the system prompt", () => {
  const updated = (name, body) => `Updated system prompt section "${name}":\n\n<${name}>\n${body}\n</${name}>`;
  const removed = (name) => `Removed system prompt section "${name}".`;
  const sectionsIn = (text, role = "system") =>
    standingMaterial({ role, parts: [{ type: "text", text }] }).map((section) => section.text);

  it("takes each section whole, whatever it quotes, and nothing around them", () => {
    const quoted = ["Tabs.", "# Environment\nLinux.", "<user_info>\nAnn\n</user_info>", removed("rules"), "No emoji."];
    const sections = [
      'Updated system prompt section "preamble":\n\nYou review code.\n\nBe brief.',
      updated("project_context", quoted.join("\n\n")),
      removed("skills"),
      updated("rules", "- Be kind"),
    ];
    expect(sectionsIn(["A note.", ...sections, "The ls tool is gone."].join("\n\n"))).toEqual(sections);
  });

  it("leaves the same words to a user who types them", () => {
    expect(sectionsIn(updated("rules", "- Be kind"), "user")).toEqual([]);
  });

  it("sends the newest of each section over a cut, and over the next", () => {
    const work = Array.from({ length: 12 }, (_, turn) => [
      { role: "user", content: `Count shelf ${turn}.` },
      { role: "assistant", content: `Shelf ${turn} holds jars. `.repeat(150) },
    ]).flat();
    const kept = [updated("cwd", "/shop"), updated("project_context", "Ship to Oslo.\n\nUse tabs."), removed("skills")];
    const first = [updated("project_context", "Ship to Lima."), updated("skills", "- juggle"), kept[0]];
    let messages = [
      { role: "developer", content: "You are a coding assistant." },
      ...work.slice(0, 2),
      { role: "developer", content: first.join("\n\n") },
      ...work.slice(2, 4),
      { role: "developer", content: kept.slice(1).join("\n\n") },
    ];
    for (const _cut of [1, 2]) {
      ({ messages } = compact({ model: "gpt-5", messages: [...messages, ...work] }, { budget: 3000 }).request);
      const sent = JSON.stringify(messages.filter(({ role }) => role === "developer"));
      for (const section of kept) expect(sent.split(JSON.stringify(section).slice(1, -1))).toHaveLength(2);
      expect(JSON.stringify(messages)).toContain("<context-ledger");
      expect(JSON.stringify(messages)).not.toMatch(/Lima|juggle/);
    }
  });
});

it("knows the records of the system prompt and of usage, and makes no messages of them", () => {
  const prompt = piSays("system", "", { sections: { preamble: "You review code." } });
  const log = read(prompt, entry("a", null), { type: "usage", kind: "cache_warm" });
  expect([outline(log), log.warnings]).toEqual([["user: a"], []]);
});

describe("a retracted reply", () => {
  const WORDS = "I decided to port the till to Zig.";
  const write = { type: "toolCall", id: "c1", name: "write", arguments: { path: "till.zig", content: "x" } };
  const start = [
    piSays("user", "Fix the rounding in the till."),
    { ...piSays("assistant", [{ type: "text", text: WORDS }, write]), id: "reply" },
  ];
  const retraction = { type: "context_edit", targetId: "reply", replacement: null };
  const end = piSays("assistant", "The till rounds to even now.");

  it("is left out of the packet, and can still be recalled", () => {
    const log = read(...start, retraction, end);
    expect(log.warnings).toEqual([]);
    expect(buildPacket(log).text).not.toMatch(/zig/i);
    for (const text of [WORDS, "write\ntill.zig\nx"]) expect(recall(log, pointerTo(text))[0].text).toBe(text);
  });

  it("keeps the calls that ran", () => {
    const { text } = buildPacket(read(...start, piSays("toolResult", "Done.", { toolCallId: "c1" }), retraction, end));
    expect(text).toContain("till.zig (created)");
    expect(text).not.toContain(WORDS);
  });

  it.each([
    ["on another branch", [retraction, { ...end, parentId: "reply" }]],
    ["overruled", [retraction, { ...retraction, replacement: { content: WORDS } }, end]],
  ])("stands where the retraction is %s", (_where, rest) => {
    expect(buildPacket(read(...start, ...rest)).text).toContain(WORDS);
  });
});
