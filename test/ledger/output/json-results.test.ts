import { describe, expect, it } from "vitest";
import { buildPacket, recall } from "../../../src/index.ts";
import { findSecrets } from "../../../src/ledger/secrets.ts";
import { pointerTo } from "../../../src/transcript/pointer.ts";
import { begin, packet, under } from "../../support/talk.ts";

const FAILURE =
  " FAIL  test/cart.test.ts > applies the discount\nAssertionError: expected 81 to be 90\n      Tests  1 failed | 11 passed (12)\n";

describe.each([
  ["both streams", (stdout, exitCode) => JSON.stringify({ stdout, stderr: "", exitCode })],
  ["the code first", (stderr, returncode) => JSON.stringify({ returncode, stdout: "", stderr }, null, 2)],
  ["one stream", (output, exit_code) => JSON.stringify({ output, exit_code })],
  ["metadata", (output, exit_code) => JSON.stringify({ output, metadata: { exit_code, duration_seconds: 0.1 } })],
  ["a flag", (stdout, code) => JSON.stringify({ success: code === 0, stdout, stderr: "" })],
  [
    "a list of runs",
    (stderr, exitCode) => JSON.stringify({ output: [{ stdout: "", stderr, outcome: { type: "exit", exitCode } }] }),
  ],
  [
    "an error's text",
    (text, status) => JSON.stringify({ stdout: status ? "" : text, error: status ? text : undefined, status }),
  ],
  ["CRLF", (output, code) => JSON.stringify({ stdout: output.replaceAll("\n", "\r\n"), code })],
])("a command's result as JSON, with %s", (_shape, json) => {
  const ran = (command: string, output: string, code: number) => begin().tool("shell", { command }, json(output, code));

  it("gives a check's verdict and its failure's own lines", () => {
    const status = under("Where it stands", ran("npm test", FAILURE, 1));
    expect(status).toMatch(/`npm test` \[\w+\] failed/);
    expect(status).toContain('"AssertionError: expected 81 to be 90"');
  });

  it("gives a commit's hash", () => {
    const talk = ran("git commit -am Round", "[main 1a2b3c4] Round\n 1 file changed\n", 0);
    expect(under("State of play", talk)).toContain('Last commit 1a2b3c4 "Round"');
  });

  it.each([
    ["git commit -am Round", "The hook said no\n", "Last commit"],
    ["npm publish", "npm error 403 Forbidden\n", "published"],
    ["rm old.ts", "rm: cannot remove 'old.ts': Permission denied\n", "(deleted)"],
  ])("doesn't take a failed `%s` for done", (command, output, claim) => {
    expect(packet(ran(command, "", 0))).toContain(claim);
    expect(packet(ran(command, output, 1))).not.toContain(claim);
  });

  it("is recalled as it came", () => {
    const result = json(FAILURE, 1);
    expect(recall(ran("npm test", FAILURE, 1).request, pointerTo(result))[0].text).toBe(result);
  });
});

it.each(['{"Status":"exited","ExitCode":1}', '{"output":"dist","code":2}', '{"error":"not found"}'])(
  "a command that printed %s has not failed",
  (output) => {
    expect(packet(begin().tool("shell", { command: "./report && touch done.ts" }, output))).toContain(
      "done.ts (created)",
    );
  },
);

it("a harness that flags failures gives only what the command printed", () => {
  const talk = begin().run("./report && touch done.ts", '{"stdout":"","stderr":"","exitCode":1}');
  expect(packet(talk)).toContain("done.ts (created)");
});

it.each([{ exitCode: null, timedOut: true }, { status: "running" }, { code: "ENOENT" }, { status: 1 }])(
  "a silent check has not passed with %j",
  (fields) => {
    const result = JSON.stringify({ stdout: "", stderr: "", ...fields });
    expect(packet(begin().tool("shell", { command: "npx tsc --noEmit" }, result))).not.toContain("passed");
  },
);

it.each([
  "password: swordfish",
  "password: \u001b[32m'swordfish'\u001b[39m",
  'mysql -u shop -p"swordfish" orders',
  'curl -u "shop:swordfish" localhost',
  "machine example.com\nlogin shop\npassword swordfish9",
  JSON.stringify({ body: JSON.stringify({ password: "swordfish" }) }),
])("a secret is masked in JSON as in plain text: %j", (secret) => {
  const result = JSON.stringify({ stdout: `Connecting to "orders"\n${secret}\n`, exitCode: 0 });
  const { request } = begin().tool("shell", { command: "./settings" }, result);
  const { text, receipt } = buildPacket(request);
  const shown = [text, ...[...receipt.events, ...recall(request, pointerTo(result))].map((each) => each.text)].join(
    "\n",
  );
  expect([shown.includes("swordfish"), text.includes("[masked]"), text.includes("Connecting")]).toEqual([
    false,
    true,
    true,
  ]);
});

it("a very long result still gives its exit code, and hides a secret wherever that lies", () => {
  const stdout = `password: swordfish\n${"a line\n".repeat(7)}`.repeat(4000);
  const result = JSON.stringify({ stdout, exitCode: 1 });
  expect(packet(begin().tool("shell", { command: "npm test" }, result))).toMatch(/`npm test` \[\w+\] failed/);
  expect(findSecrets(result).map(({ start, end }) => result.slice(start, end))).toEqual(Array(4000).fill("swordfish"));
});

it.each([
  [{ success: true }, true],
  [{ ok: true, error: null }, true],
  [{ success: false, message: "No match" }, false],
  [{ error: "EACCES" }, false],
])("an edit that returned %j was made: %s", (result, isMade) => {
  const talk = begin().tool(
    "edit_file",
    { path: "/repo/a.ts", old_string: "1", new_string: "2" },
    JSON.stringify(result),
  );
  expect(packet(talk).includes("a.ts (edited)")).toBe(isMade);
});
