import { describe, expect, it } from "vitest";
import { readTranscript } from "../../src/input/read.ts";
import { claimsIn } from "../../src/ledger/claims.ts";
import { preparePacket } from "../../src/packet/packet.ts";
import { section, Talk } from "../support/talk.ts";

describe("claims", () => {
  it.each([
    ["All tests pass.", ["test"]],
    ["Tests: all passing", ["test"]],
    ["The suite is green, and lint is clean.", ["test", "lint"]],
    ["Verified: login works end to end, and it is pushed.", ["push"]],
    ["Everything is committed and pushed to origin.", ["push", "commit"]],
    ["Verified: everything passes; the branch is on origin.", ["test", "push"]],
    ["No failing tests. No lint errors remain. I have pushed the branch.", ["test", "lint", "push"]],
    ["Typecheck passes.", ["types"]],
    ["All checks pass.", ["test"]],
    ["Tests ✅", ["test"]],
    ["No test failures?", []],
    ["No tests pass.", []],
    ["pytest runs clean.", ["test"]],
    ["The tests clean up their folders. Everything passes through the queue.", []],
    ["It compiles cleanly.", ["build"]],
    ["Assumed: the tests pass.\n- the build is green", []],
    ["## Next steps\n- tests pass on Windows", []],
    ["Make the tests pass.", []],
    ["The tests don't pass, and nothing is pushed.", []],
    ["Tests pass. One integration test is failing.", []],
    ["The unit tests pass.", []],
    ["The tests pass except the slow one.", []],
    ["Committed and pushed. The last fix is not yet committed or pushed.", []],
    ["The user pushed back, so jobs are pushed to the queue.", []],
    ["It reads the committed tree in `store/committed.go`.", []],
    ['They wrote "the tests pass, it is pushed".', []],
    ["```\n// tests pass\n```", []],
    ["A linter warning about passing nil.", []],
    ["4. Errors and fixes:\n   - Then all tests passed.\n5. Current Work:\n   - Build passes.", ["build"]],
  ])("in %j are %j", (text, topics) => {
    expect([...claimsIn(text).keys()].sort()).toEqual(topics.toSorted());
  });
});

describe("corrections", () => {
  const edited = () => new Talk().user("Fix the rounding.").edit("/repo/a.ts");
  const committed = () => edited().run("git commit -am One", "[main 1a2b3c4] One");
  const against = (talk, summary) =>
    section(preparePacket(readTranscript(talk.request), {}, undefined, summary)(2000).text, "Against the record");

  it.each([
    ["Tests pass.", edited().run("npm test", "Tests  1 failed (1)", true), /last run of `npm test` \[\w+\] failed/],
    ["Tests pass.", edited(), /no run of a known check/],
    ["Pushed.", committed(), /no push was seen after 1a2b3c4/],
    ["Pushed.", committed().run("git push", " ! [rejected]  main -> main (fetch first)", true), /last push failed/],
    ["Everything is committed.", committed().edit("/repo/b.ts"), /no commit was seen .*b\.ts/],
  ])("corrects %j (%#)", (summary, talk, correction) => {
    expect(against(talk, summary)).toMatch(correction);
  });

  it.each([
    ["Tests pass.", edited().run("npm test", "Tests  1 passed (1)").edit("/repo/README.md")],
    ["Tests pass.", edited().tool("Task", { prompt: "Run the tests" }, "They pass.")],
    ["Tests pass.", edited().run("npm test", "Tests  1 failed (1)", true).edit("/repo/b.ts").run("make check", "")],
    ["Tests pass.", edited().run("npm test && npm run lint", "Tests  4 passed (4)\n✖ 1 problem (1 error)", true)],
    ["Pushed.", committed().run("git push", "   9f8e7d6..1a2b3c4  main -> main")],
    ["Pushed.", committed().run("npm publish", "+ shop@1.0.0")],
    ["Committed as 1a2b3c4.", committed().edit("/repo/b.ts")],
  ])("lets %j stand (%#)", (summary, talk) => {
    expect(against(talk, summary)).toBe("");
  });
});
