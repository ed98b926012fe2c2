import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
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

// Each N becomes a number of its own.
const PIECES = [
  "touch N.ts",
  "touch N.ts",
  "touch N.ts && touch N.ts",
  "echo 1 > N.ts",
  "ls N*.map && touch N.ts",
  "touch N*.map N.ts",
  "ls N*.map > N.ts",
  "ls N*.map || touch N.ts",
  "ls N*.map | wc -l && touch N.ts",
  "echo N*.map",
  "echo N*.map | wc -l",
  "true | echo N*.map",
  "echo N*.map & wait",
  "ls =N=",
  "echo '=N= N*.map'",
  "[[ N == N ]]",
  "size=$(echo N*.map; touch N.ts)",
  "for file in N*.map; do touch N.ts; done",
];
const piece = fc.constantFrom(...PIECES);
const block = fc
  .tuple(
    fc.array(piece, { minLength: 1, maxLength: 2 }),
    fc.constantFrom("@", "@", "(@)", "{ @; }", "{ @; } | cat", "if true; then @; fi"),
  )
  .map(([pieces, frame]) => frame.replace("@", () => pieces.join("; ")));
const lines = fc.sample(fc.array(block, { minLength: 1, maxLength: 4 }), {
  seed: Number(process.env.SEED ?? 1),
  numRuns: Number(process.env.RUNS ?? 200),
});

it.skipIf(spawnSync("zsh", ["--version"]).error && !process.env.CI)("lists the files that zsh really makes", () => {
  for (const blocks of lines) {
    let count = 0;
    const command = `${blocks.join("; ")}; true`.replaceAll("N", () => `n${++count}`);
    const cwd = mkdtempSync(join(tmpdir(), "ledger-zsh-"));
    const { stdout, stderr, status } = spawnSync("zsh", ["-fc", command], { cwd, encoding: "utf8" });
    const made = readdirSync(cwd);
    rmSync(cwd, { recursive: true });
    const listed = under("Files changed", begin().run(command, stdout + stderr, status !== 0)).match(/n\d+\.ts/g) ?? [];
    // A line that zsh gave up has failed, and then only the writes that open it are certain.
    if (status === 0) expect(listed.sort(), command).toEqual(made.sort());
    else expect(made, command).toEqual(expect.arrayContaining(listed));
  }
});
