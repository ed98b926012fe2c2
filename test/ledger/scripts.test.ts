import { describe, expect, it } from "vitest";
import { buildPacket } from "../../src/index.ts";
import { jsonLines, piSays } from "../support/logs.ts";
import { begin, packet } from "../support/talk.ts";

const FAILURE = "Tests: 1 failed, 1 total";

it.each([false, true])("outdates a check by a script in a request, whose failure is %s", (failed) => {
  const talk = begin().run("npm test", FAILURE, true).tool("codemode", { code: "await fix()" }, "Over.", failed);
  expect(packet(talk)).toMatch(/`npm test` \[\w+\] failed before the first edit, stale: 1 script since/);
});

describe("the calls that a log lists for a script", () => {
  const call = (id, name, input) => piSays("assistant", [{ type: "toolCall", id, name, arguments: input }]);
  const packetWith = (calls, complete = true) =>
    buildPacket(
      jsonLines([
        { type: "session", cwd: "/app" },
        piSays("user", "Fix the rounding in the till."),
        call("c1", "bash", { command: "npm test" }),
        piSays("toolResult", FAILURE, { toolCallId: "c1", isError: true }),
        call("c2", "codemode", { code: "await fix()" }),
        piSays("toolResult", "Over.", { toolCallId: "c2", toolName: "codemode", nestedCalls: { calls, complete } }),
      ]),
    ).text;
  const bash = (command, error?) => ({ name: "bash", arguments: { command }, status: error ? "error" : "ok", error });
  const edit = { name: "edit", arguments: { path: "till.js", oldText: "floor", newText: "round" }, status: "ok" };
  const read = { name: "read", arguments: { path: "till.js" }, status: "ok" };

  it("count as the agent's own", () => {
    const text = packetWith([
      edit,
      bash("npm test"),
      bash("npx tsc", "till.js(1,1): error TS2304: Cannot find name 'x'."),
    ]);
    expect(text).toMatch(/`npm test` \[\w+\] passed, no edits since/);
    expect(text).toMatch(/`npx tsc` \[\w+\] failed[\s\S]*TS2304/);
    expect(text).toContain("till.js (edited)");
  });

  it.each([
    ["only read", read],
    ["failed to edit", { ...edit, status: "error", error: "No match" }],
  ])("leave a check fresh where they %s", (_what, nested) => {
    expect(packetWith([nested])).toContain("failed, no edits since");
  });

  it.each([
    ["a call's arguments", [read, bash("npm test"), { name: "write", argumentsBytes: 9000, status: "ok" }]],
    ["the last calls", [...Array(255).fill(read), bash("npm test")]],
  ])("outdate a check, and name no file, where %s went unrecorded", (_what, calls) => {
    const text = packetWith(calls, false);
    expect(text).toContain("passed, stale: 1 script since");
    expect(text).not.toContain("## Files changed");
  });

  it.each([bash("npm test | tail -3"), { ...bash("npm test"), status: "unfinished" }])("show no pass in %j", (run) => {
    expect(packetWith([edit, run], false)).not.toContain("passed");
  });

  it("show no clean tree by the output that they lack", () => {
    expect(packetWith([edit, bash("git status --short")])).toMatch(/Uncommitted.*till\.js/);
  });

  it("show a commit and a push by their exit codes", () => {
    expect(packetWith([edit, bash("git commit -am Round"), bash("git push")])).toMatch(/"Round", pushed/);
  });
});
