import { expect, it } from "vitest";
import { begin, packet, under } from "../../support/talk.ts";

const NO_PROGRAM = "(eval):1: == not found";
const NO_MATCH = "(eval):1: no matches found: out/*.map";
const after = (command, output, failed) => begin().edit("/repo/a.ts").run(command, output, failed).agent("Hm.");

it.each([
  ["echo ===; npm test", NO_PROGRAM, true],
  ["[ $CI == 1 ]; npm test", "zsh:1: = not found", true],
  ["for file in out/*.map; do wc $file; done; npm test", NO_MATCH, true],
  ["npx tsc --noEmit out/*.map; echo done", `${NO_MATCH}\ndone`, false],
])("reports no check for %j, which zsh never started", (command, output, failed) => {
  const text = packet(after(command, output, failed));
  expect(text).not.toMatch(/Last verified|Open: |## Checks/);
  expect(text).toContain("No test, lint or build was seen after the changes to a.ts");
});

it.each([
  "for file in out/*.map; do wc $file; done | head; npm test",
  "(echo out/*.map; ls); npm test",
  "zsh -c 'echo out/*.map'; npm test",
  "ls | xargs echo out/*.map; npm test",
  'echo "out/*.map"; ls out/*.map; npm test',
])("keeps the failure of the check that %j went on to", (command) => {
  expect(packet(after(command, `${NO_MATCH}\n FAIL  a.test.ts > rounds`, true))).toContain("Open: that failure");
});

it.each([
  "for dir in src out; do npm test $dir/*.map; done",
  "for dir in src out; do echo $dir/*.map; npm test; done",
  "rm -f out/*.map && npm test; cd src; rm -f out/*.map",
])("keeps the check of %j, where a glob may have matched the first time", (command) => {
  expect(packet(after(command, ` FAIL  a.test.ts > rounds\n${NO_MATCH}`, true))).toContain("Open: that failure");
});

it.each([
  ["ls out/*.map && git restore . && npm publish; ls", NO_MATCH, false],
  ["echo ===; git restore .; npm publish", NO_PROGRAM, true],
  ["npm test && git restore . && npm publish; echo ===", ` FAIL  a.test.ts > rounds\n${NO_PROGRAM}`, true],
])("reports neither the discard nor the release of %j", (command, output, failed) => {
  expect(packet(after(command, output, failed))).not.toMatch(/told to drop|## Done outside/);
});

it.each([
  ["grep -n rate b.ts; sed -i s/a/b/ b.ts; echo ===; npm test", NO_PROGRAM],
  ["git checkout -qb fix && sed -i s/a/b/ b.ts && rm out/*.map && npm test", NO_MATCH],
])("lists the edit that %j made before it failed", (command, output) => {
  expect(under("Files changed", after(command, output, true))).toContain("b.ts (edited)");
});

it("keeps a check between two `echo ===`, the first of which may not have been reached, and passes no other", () => {
  const command = "[ -f z.ts ] && echo ===; npm test; echo ===; npm run lint";
  const text = packet(after(command, `      Tests  3 passed (3)\n${NO_PROGRAM}`, true));
  expect(text).toMatch(/Last verified: `npm test` \S+ passed/);
  expect(text).toMatch(/npm run lint` \S+ → failed/);
});

it("reports what was done outside before zsh gave up, and nothing after", () => {
  const command = "gh issue create --title Rounding; echo ===; npm publish";
  const done = under("Done outside", after(command, `https://example.com/shop/issues/7\n${NO_PROGRAM}`, true));
  expect(done).toContain("issues/7");
  expect(done).not.toContain("publish");
});

it.each([
  ["rm 'src/(auth)'/*.map b.ts; ls", "src/(auth)/*.map"],
  ["rm 'old build'*.map b.ts; ls", "old build*.map"],
  ["rm ~/out/*.map b.ts; ls", "/home/dev/out/*.map"],
  ['OUT=out; rm "$OUT"/*.map b.ts; ls', "out/*.map"],
])("knows the glob of %j once it is filled in", (command, glob) => {
  expect(under("Files changed", after(command, `zsh:1: no matches found: ${glob}`, false))).not.toContain("b.ts");
});
