import { describe, expect, it } from "vitest";
import { buildPacket } from "../../src/index.ts";
import { eventWith, section, Talk } from "../support/talk.ts";

const begin = () => new Talk().user("<environment_context><cwd>/repo</cwd></environment_context>").user("Get to work.");
const under = (heading, talk, options) => section(buildPacket(talk.request, options).text, heading);
const PATCH = "*** Begin Patch\n*** Update File: src/a.py\n@@\n-x = 1\n+x = 2\n*** End Patch";

describe("files", () => {
  it.each([
    ["Edit", { file_path: "/repo/src/a.py", old_string: "1", new_string: "2" }],
    ["edit", { path: "src/a.py", oldText: "1", newText: "2" }],
    ["edit", { filePath: "/repo/src/a.py", oldString: "1", newString: "2" }],
    ["replace", { file_path: "src/a.py", old_string: "1", new_string: "2" }],
    ["str_replace_editor", { command: "str_replace", path: "/repo/src/a.py", old_str: "1", new_str: "2" }],
    ["apply_patch", { input: PATCH }],
    ["shell", { command: ["bash", "-lc", `apply_patch <<'EOF'\n${PATCH}\nEOF`] }],
    ["exec_command", { cmd: "sed -i 's/1/2/' a.py", workdir: "/repo/src" }],
    ["mcp__editor__swap", { path: "src/a.py", old_string: "1", new_string: "2" }],
  ])("sees the edit made by %s", (tool, input) => {
    expect(under("Files", begin().tool(tool, input, "ok"))).toContain("src/a.py (edited)");
  });

  it("doesn't count an edit that failed", () => {
    const talk = begin().tool("Edit", { file_path: "/repo/a.py", old_string: "1", new_string: "2" }, "No match", true);
    expect(buildPacket(talk.request).text).not.toMatch(/\(edited|ncommitted/);
  });

  it("gives a read its line span, in the packet and in the receipt", () => {
    const talk = begin().run("sed -n '40,88p' src/a.py", "def rotate_token():").busy(7);
    const { text, receipt } = buildPacket(talk.request);
    expect(text).toMatch(/a\.py.*L40-88/);
    expect(eventWith(receipt, "def rotate_token")).toMatchObject({
      files: [{ path: "/repo/src/a.py", lines: { first: 40, last: 88 } }],
      recoverability: "reread",
    });
  });

  it("follows a declaration of the caller's own tools", () => {
    const talk = begin()
      .tool("scribe", { where: "notes.md" }, "ok")
      .tool("launch", { line: "pytest" }, "=== 3 passed in 0.1s ===");
    const tools = { scribe: { does: "edit", argument: "where" }, launch: { does: "run", argument: "line" } };
    expect(under("Files", talk)).not.toContain("edited");
    expect(under("Files", talk, { tools })).toContain("notes.md (edited)");
    expect(under("Where it stands", talk, { tools })).toMatch(/Last verified: `pytest` \[\w+\] passed/);
  });
});

describe("checks", () => {
  it("doesn't trust an exit code that a pipe hides", () => {
    expect(buildPacket(begin().run("make test | tail -1", "leaving the directory").request).text).toContain(
      "verdict unknown",
    );
  });

  it("takes a long command's result from the call that collects it", () => {
    const talk = begin()
      .tool(
        "exec_command",
        { cmd: "go test ./..." },
        "Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\n",
      )
      .tool(
        "write_stdin",
        { session_id: 7 },
        "Wall time: 1 seconds\nProcess exited with code 1\nOutput:\n--- FAIL: TestLease (0.01s)\nFAIL",
      );
    expect(under("Where it stands", talk)).toMatch(
      /`go test \.\/\.\.\.` \[\w+\] failed.*Open: that failure\n "--- FAIL: TestLease/s,
    );
  });

  it.each([
    ["npx vitest run test/b.test.ts", true],
    ["npx vitest run test/a.test.ts -t rounds", true],
    ["npx vitest run test/", false],
    ["npm test", false],
  ])("after a pass of %j, a failure elsewhere is still open: %s", (command, open) => {
    const talk = begin()
      .run("npx vitest run test/a.test.ts", "Tests  1 failed (1)", true)
      .run(command, "Tests  1 passed (1)");
    expect(under("Where it stands", talk).includes("Open: `npx vitest run test/a.test.ts`")).toBe(open);
  });

  it("takes no claim of the agent's for a verified fact", () => {
    expect(buildPacket(begin().agent("All tests pass.").request).text).not.toContain("Last verified");
  });
});

describe("the rest of the working state", () => {
  it("replays tasks that are created and updated one by one", () => {
    const talk = begin()
      .tool("TaskCreate", { subject: "Write the parser" }, "Task #1 created")
      .tool("TaskCreate", { subject: "Write the docs" }, "Task #2 created")
      .tool("TaskUpdate", { taskId: "1", status: "completed" }, "Updated task #1");
    expect(under("Tasks", talk)).toContain("completed: Write the parser (task 1)\npending: Write the docs (task 2)");
  });

  it("lists effects outside the repository, but not refused ones", () => {
    const talk = begin()
      .tool("mcp__tracker__create_issue", { title: "Flaky lease test", team: "Core" }, '{"identifier":"CORE-7"}')
      .run('gh pr create --title "Renew leases"', "https://example.org/shop/pull/318")
      .tool("Bash", { command: "npm publish" }, "The user doesn't want to proceed with this tool use.", true);
    const effects = under("Done outside", talk);
    expect(effects).toContain('"Flaky lease test" (team: Core) → CORE-7');
    expect(effects).toContain('"Renew leases" → https://example.org/shop/pull/318');
    expect(effects).not.toContain("publish");
  });

  it.each([
    ['{"message":"Requires authentication","status":"401"}', false],
    ['{"message":"Bad credentials"}', false],
    ['{"ok":false}', false],
    ['{"error":{"type":"invalid_request"}}', false],
    ['{"errors":["title is missing"]}', false],
    ["HTTP/1.1 100 Continue\n\nHTTP/1.1 403 Forbidden", false],
    ["curl: (6) Could not resolve host: example.com", false],
    ["HTTP/2 201", true],
    ['{"id":7,"status":500,"error":"the crash that was reported"}', true],
    ['{"error":null,"errors":[]}', true],
    ["", true],
  ])("a request answered %j is listed as done: %s", (reply, listed) => {
    const talk = begin().run("curl -d x=1 https://example.com/tickets", reply);
    expect(buildPacket(talk.request).text.includes("POST sent to example.com")).toBe(listed);
  });

  it("knows a refusal that carries no error flag", () => {
    const talk = begin().run("npm publish", "Permission to run this command was denied by the user.");
    expect(buildPacket(talk.request).text).toContain("stopped by the user");
  });

  it("gives a dead end its error and its workaround", () => {
    const talk = begin()
      .run("pnpm test -- --watch=false", "error: Unknown option --watch", true)
      .run("pnpm vitest run", "Tests  3 passed (3)");
    expect(under("Dead ends", talk)).toMatch(
      /--watch=false`.*"error: Unknown option --watch"; then `pnpm vitest run` worked/,
    );
  });

  it("doesn't call a failure that an edit fixed a dead end", () => {
    const talk = begin()
      .run("node build.js", "TypeError: x is null", true)
      .edit("/repo/build.js")
      .run("node build.js --all", "built");
    expect(under("Dead ends", talk)).toBe("");
  });

  it("remembers a commit that the user stopped, until one is made", () => {
    const talk = begin().tool(
      "Bash",
      { command: "git commit -am wip" },
      "The user doesn't want to proceed with this tool use.",
      true,
    );
    expect(under("Loose ends", talk)).toContain("The user interrupted `git commit -am wip`");
    expect(under("Loose ends", talk.run("git commit -am Done", "[main 1a2b3c4] Done"))).not.toContain("interrupted");
  });

  it("says what a file's edits added and removed", () => {
    const talk = begin().tool(
      "Edit",
      { file_path: "/repo/a.py", old_string: "def old_total(x):", new_string: "def net_total(x):" },
      "ok",
    );
    expect(under("Files", talk)).toContain("old_total (removed), net_total (added)");
  });

  it("gives an edit that names no file to the one that is open", () => {
    const talk = begin()
      .tool("open", { path: "src/a.py" }, "1: x = 1")
      .tool("edit", { search: "x = 1", replace: "x = 2" }, "ok");
    expect(under("Files", talk)).toContain("src/a.py (edited)");
  });

  it("says that a call has no result", () => {
    const { messages } = begin().run("./deploy.sh", "");
    expect(buildPacket(messages.slice(0, -1)).text).toMatch(/deploy\.sh.*no result/);
  });
});
