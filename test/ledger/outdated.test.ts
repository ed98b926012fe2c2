import { describe, expect, it } from "vitest";
import { begin, packet, section, Talk } from "../support/talk.ts";

const replace = (talk, old_string, new_string) =>
  talk.tool("Edit", { file_path: "/repo/a.ts", old_string, new_string }, "Updated.");
const FAILS = /\] failed/;

describe("a failure of a tool", () => {
  const failed = () =>
    begin()
      .run("cd packages/till && npx tsc --noEmit", "a.ts(3,1): error TS2304: Cannot find name 'cents'.", true)
      .edit("/repo/packages/till/a.ts");
  const echo = (name, script) => `> ${name}@1.0.0 check\n> ${script}\n`;
  const COMMITTED = "[main 1a2b3c4] Round\n 1 file changed";

  it.each([
    ["npm run check", echo("@shop/till", "eslint . && tsc --noEmit")],
    ["git commit -am Round", `${echo("repo-till", "tsc --noEmit")}\n${COMMITTED}`],
  ])("ends where %j has run it in the same package", (command, output) => {
    expect(packet(failed().run(command, output))).not.toMatch(FAILS);
  });

  it.each([
    ["in another package", "npm run check", echo("@shop/web", "tsc --noEmit")],
    ["in a package of a like name", "npm run check", echo("@shop/admin-till", "tsc --noEmit")],
    ["in another folder", "npm run check", echo("@shop/till", "cd web && tsc --noEmit")],
    ["without the edits", "git stash && npm run check && git stash pop", echo("@shop/till", "tsc --noEmit")],
    ["on other files", "npm run check", echo("@shop/till", "tsc --noEmit -p docs")],
    ["behind the script's own ||", "npm run check", echo("@shop/till", "tsc --noEmit && echo fine || true")],
    ["behind a pipe", "npm run check | head -3", echo("@shop/till", "tsc --noEmit")],
    ["only in a file that was shown", "cat old.log", echo("@shop/till", "tsc --noEmit")],
  ])("stands where it ran %s", (_where, command, output) => {
    expect(packet(failed().run(command, output))).toMatch(FAILS);
  });
});

describe("a failure of several test files", () => {
  const rerunWith = (output, rerun) =>
    packet(
      begin()
        .run("pytest t/tax.py t/till.py", output, true)
        .edit("/repo/a.py")
        .run(`pytest ${rerun}`, "4 passed in 0.1s"),
    );
  const FAILED = "FAILED t/till.py::test_sum - assert 1 == 2\n";

  it("ends once the files that failed have passed", () => {
    expect(rerunWith(`${FAILED}1 failed, 7 passed in 0.2s`, "t/till.py")).not.toMatch(FAILS);
  });

  it.each([
    ["another file has passed", "1 failed, 7 passed in 0.2s", "t/tax.py"],
    ["not every failure was named", "3 failed, 5 passed in 0.2s", "t/till.py"],
    ["a file also gave an error", "1 failed, 1 error in 0.2s", "t/till.py"],
  ])("stands where %s", (_where, totals, rerun) => {
    expect(rerunWith(FAILED + totals, rerun)).toMatch(FAILS);
  });

  it.each([
    [
      "jest till.test.ts tax.test.ts | tail -9",
      "FAIL till.test.ts\n  ● sums\n\n      at f (till.test.ts:3:1)\n\nTest Suites: 2 failed, 2 total\nTests:       1 failed, 4 total",
      "jest till.test.ts",
      "Tests:       4 passed, 4 total",
    ],
    ["pytest -x t/till.py t/tax.py", `${FAILED}1 failed in 0.2s`, "pytest t/till.py", "4 passed in 0.1s"],
    [
      "vitest run till.test.ts tax.test.ts",
      " FAIL  till.test.ts > sums\n Test Files  1 failed | 1 passed (2)\n      Tests  1 failed | 3 passed (4)\n     Errors  1 error",
      "vitest run till.test.ts",
      "Tests  2 passed (2)",
    ],
  ])("stands where %j may have more to it", (command, output, rerun, pass) => {
    expect(packet(begin().run(command, output, true).edit("/repo/a.py").run(rerun, pass))).toMatch(FAILS);
  });
});

it.each([
  ["Till/Till.csproj", "Shop.sln", false],
  ["Till/Till.csproj", "Shop.sln --no-build", true],
  ["Till/Till.csproj", "tools/Tools.sln", true],
  ["Till/Till.csproj -warnaserror", "Shop.sln", true],
  ["Till/Till.csproj", "Core.Tests", true],
  ["Web.sln", "Shop.sln", true],
])("a failed dotnet build %s, after dotnet test %s, stands: %s", (built, tested, stands) => {
  const talk = begin()
    .run(`dotnet build ${built}`, "Till/A.cs(3,1): error CS0103: The name 'cents' does not exist", true)
    .edit("/repo/Till/A.cs")
    .run(`dotnet test ${tested}`, "Passed!  - Failed:     0, Passed:     4, Skipped:     0, Total:     4");
  expect(FAILS.test(packet(talk))).toBe(stands);
});

it("takes a Go package that isn't there for a mistake in the command, unless a test failed too", () => {
  const missing = "# ./till\nstat /repo/till: directory not found\nFAIL\t./till [setup failed]\n";
  const withOutput = (rest) =>
    packet(
      begin()
        .run("go test ./till ./tax", missing + rest, true)
        .read("/repo/go.mod"),
    );
  expect(withOutput("FAIL")).not.toMatch(FAILS);
  expect(withOutput("--- FAIL: TestSum (0.00s)\nFAIL\tshop/tax\t0.1s\nFAIL")).toMatch(FAILS);
});

describe("a check before a helper's work", () => {
  const delegated = (subagent_type) =>
    begin()
      .run("npm test", "Tests  4 passed (4)")
      .tool("Agent", { subagent_type, prompt: "See to the totals" }, "Done.");

  it("is fresh only as far as is seen, unless the helper just reads", () => {
    expect(packet(delegated("general-purpose"))).toContain("passed, no edits since, unless by a helper\n");
    expect(packet(delegated("Explore"))).toContain("passed, no edits since\n");
  });

  it("loses that remark in a later packet", () => {
    const later = new Talk().user(packet(delegated("general-purpose"))).edit("/repo/a.ts");
    expect(section(packet(later), "Checks")).toMatch(/^Earlier: `npm test` \[\w+\] passed, stale: changes since$/m);
  });
});

describe("an edit that the next one inverts", () => {
  const undone = (talk) => packet(replace(replace(talk, "a + b", "a - b"), "a - b", "a + b"));

  it("leaves nothing uncommitted", () => {
    expect(undone(begin())).not.toContain("Uncommitted");
  });

  it("leaves git's last list standing", () => {
    expect(undone(begin().run("git status -s", " M a.ts\n M c.ts"))).toMatch(/2 uncommitted paths: .*a\.ts/);
  });

  it("is a change of its own in a later turn, or where it replaces all", () => {
    const broken = () => replace(begin(), "a + b", "a - b");
    const later = replace(broken().agent("Done.").user("I deployed that and it broke. Revert it."), "a - b", "a + b");
    const input = { file_path: "/repo/a.ts", old_string: "a - b", new_string: "a + b", replace_all: true };
    for (const talk of [later, broken().tool("Edit", input, "Updated.")])
      expect(packet(talk)).toContain("Uncommitted, as far as seen: a.ts");
  });

  it("leaves an edit before it uncommitted", () => {
    expect(undone(begin().edit("/repo/a.ts"))).toContain("Uncommitted, as far as seen: a.ts");
  });

  it.each([
    ["git commit -am Break", "[main 1a2b3c4] Break\n 1 file changed"],
    ["git add a.ts", ""],
  ])("is a change of its own after %j", (command, output) => {
    const talk = replace(begin(), "a + b", "a - b").run(command, output);
    expect(packet(replace(talk, "a - b", "a + b"))).toContain("Uncommitted, as far as seen: a.ts");
  });
});

describe("a declaration that was removed", () => {
  const SOURCE = "export function roundCents(sum) {";
  const removed = (talk = begin()) => replace(talk, SOURCE, "// gone");

  it("is not listed as such once a read shows it again", () => {
    expect(packet(removed().read("/repo/a.ts", `    7→${SOURCE}`))).not.toContain("(removed)");
  });

  it.each([
    ["a read before", removed(begin().read("/repo/a.ts", SOURCE))],
    ["a read of a call to it", removed().read("/repo/a.ts", "return roundCents(sum);")],
    ["a read of it in a comment", removed().read("/repo/a.ts", `    7→// ${SOURCE}`)],
    ["a diff beside a read", removed().run("cat a.ts; git diff", `// gone\n-${SOURCE}`)],
  ])("stays so despite %s", (_sight, talk) => {
    expect(packet(talk)).toContain("roundCents (removed)");
  });
});
