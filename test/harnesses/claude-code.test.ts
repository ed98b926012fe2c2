import { describe, expect, it } from "vitest";
import { readTranscript } from "../../src/input/read.ts";
import { claudeReply, claudeUser, jsonLines, outline, text } from "../support/logs.ts";

const read = (...records: unknown[]) => readTranscript(jsonLines(records));
const says = (words: string, extra = {}) => claudeReply(words, text(words), extra);
const queue = (operation: string, content?: string) => ({ type: "queue-operation", operation, content });
const attached = (attachment: unknown) => ({ type: "attachment", attachment });
const call = (id: string) => ({ type: "tool_use", id, name: `tool-${id}`, input: {} });
const result = (id: string) => [{ type: "tool_result", tool_use_id: id, content: `out-${id}` }];

describe("Claude Code", () => {
  it("joins one reply's records, even around a result", () => {
    const log = read(
      claudeReply("m", call("a")),
      claudeUser(result("a"), { parentUuid: "p" }),
      claudeReply("m", call("b")),
      claudeUser(result("b"), { parentUuid: "p" }),
    );
    expect(outline(log)).toEqual(["assistant: tool-a | tool-b", "user: out-a", "user: out-b"]);
  });

  it("starts a reply's calls where the session was, though the reply is logged with where they led", () => {
    const moved = { cwd: "/app/web" };
    const log = read(
      claudeUser("start", { cwd: "/app" }),
      claudeReply("m", call("a"), moved),
      claudeUser(result("a"), moved),
      says("done", moved),
    );
    expect(log.messages.map(({ directory }) => directory)).toEqual(["/app", "/app", "/app/web", "/app/web"]);
  });

  it("prunes a rewind", () => {
    const log = read(
      claudeUser("start", { parentUuid: null }),
      claudeUser("use tabs", { parentUuid: "p" }),
      says("tabs it is"),
      claudeUser("use spaces", { parentUuid: "p" }),
    );
    expect(outline(log)).toEqual(["user: start", "user: use spaces"]);
  });

  const root = { parentUuid: null, sessionId: "s" };
  const compaction = [
    { type: "system", subtype: "compact_boundary", ...root },
    claudeUser("so far", { isCompactSummary: true, ...root }),
  ];

  it.each([
    ["", []],
    [", across a compaction", compaction],
  ])("prunes a rewind to the first prompt%s", (_name, between) => {
    const log = read(claudeUser("use tabs", root), says("tabs it is"), ...between, claudeUser("use spaces", root));
    expect(outline(log)).toEqual(["user: use spaces"]);
  });

  it.each([null, "p"])("prunes a rewind that a local command follows, under the parent %s", (parentUuid) => {
    const log = read(
      claudeUser("use tabs", { parentUuid }),
      says("tabs it is"),
      claudeUser("<local-command-caveat>Run locally.</local-command-caveat>", { parentUuid, isMeta: true }),
      claudeUser("<command-name>/model</command-name>", { parentUuid: "caveat" }),
      claudeUser("use spaces", { parentUuid: "command" }),
    );
    expect(outline(log).join()).not.toContain("tabs");
    expect(outline(log).at(-1)).toBe("user: use spaces");
  });

  const written = { ...root, uuid: "u", timestamp: "t" };
  it.each([
    ["a compaction", written, compaction],
    ["another session", written, [claudeUser("go on", { ...root, sessionId: "next" })]],
    ["a resumed session's copy", written, [claudeUser("start", written)]],
    ["a subagent", written, [claudeUser("look", { ...root, isSidechain: true })]],
    ["a second subagent", { ...root, isSidechain: true }, [claudeUser("look", { ...root, isSidechain: true })]],
    ["a notice", written, [claudeUser("a skill", { ...root, isMeta: true })]],
  ])("doesn't take the root of %s for a rewind", (_name, first, later) => {
    const log = read(claudeUser("start", first), says("begun", { isSidechain: first.isSidechain }), ...later);
    expect(outline(log).slice(0, 2)).toEqual(["user: start", "assistant: begun"]);
  });

  it("makes one message of a compaction, and none of a micro-compaction", () => {
    const log = read(
      says("before"),
      { type: "system", subtype: "microcompact_boundary" },
      { type: "system", subtype: "compact_boundary" },
      claudeUser("so far", { isCompactSummary: true }),
    );
    expect(outline(log)).toEqual(["assistant: before", "user: (summary) so far"]);
    expect(log.messages[1]).toMatchObject({ compaction: {}, position: { line: 4 } });
  });

  it("marks what nobody typed, and keeps a hook's context only if it holds a packet", () => {
    const log = read(
      claudeUser(" skill body\n", { isMeta: true }),
      attached({ type: "hook_additional_context", content: ["tips", "<context-ledger>x</context-ledger>"] }),
    );
    expect(outline(log)).toEqual([
      "user: (injected)  skill body\n",
      "user: (injected) <context-ledger>x</context-ledger>",
    ]);
  });

  it("leaves subagents out, unless the log is a subagent's", () => {
    const side = [claudeUser("look", { isSidechain: true }), says("found", { isSidechain: true })];
    expect(outline(read(...side, claudeUser("main"), ...side))).toEqual(["user: main"]);
    expect(outline(read(...side))).toEqual(["user: look", "assistant: found"]);
  });

  it("reads a replayed record once", () => {
    const record = claudeUser("once", { uuid: "u", timestamp: "t" });
    expect(outline(read(record, record))).toEqual(["user: once"]);
  });
});

describe("words typed while the agent works", () => {
  const [enqueue, working] = [queue("enqueue", "no push"), says("working")];
  const command = attached({ type: "queued_command", prompt: "no push", commandMode: "prompt" });

  it.each([
    ["shown in mid-turn", [enqueue, working, queue("remove")]],
    ["delivered as a prompt", [enqueue, working, queue("dequeue"), claudeUser("no push")]],
    ["delivered as an attachment", [enqueue, working, queue("remove"), command]],
    ["only an attachment", [working, command]],
    ["edited, then queued again", [enqueue, queue("popAll", "no push"), enqueue, working, queue("remove")]],
    ["still waiting", [working, enqueue]],
  ])("appear once when %s", (_, records) => {
    expect(outline(read(...records))).toEqual(["assistant: working", "user: no push"]);
  });

  it("are gone once taken back", () => {
    expect(outline(read(enqueue, queue("popAll", "no push"), working))).toEqual(["assistant: working"]);
  });

  it("are not mistaken for a later prompt with the same words", () => {
    expect(read(enqueue, queue("remove"), working, claudeUser("no push")).messages).toHaveLength(3);
  });

  it("don't include task notices", () => {
    expect(outline(read(queue("enqueue", '{"task_id":"7"}')))).toEqual(['user: (injected) {"task_id":"7"}']);
  });
});

it.each(["api-request", "api-request-blob", "atis-latch", "last-prompt", "tools-used", "cost-state"])(
  "passes over a record of the kind %s in silence",
  (type) => expect(read(claudeUser("hi"), { type }).warnings).toEqual([]),
);
