import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { begin, under } from "../../support/talk.ts";

// Each N becomes a number of its own.
const ANY_SHELL = [
  "touch N.ts",
  "touch N.ts",
  "touch N.ts && touch N.ts",
  "echo 1 > N.ts",
  "echo 1 > N/N.ts && touch N.ts",
  "cd N && touch N.ts",
  "cd ~/N && touch N.ts",
  "cd N && { touch N.ts; touch N.ts; }",
  "cd N && for round in 1; do touch N.ts; done && touch N.ts",
  "cd N || exit 1",
  "cd N || { echo lost; exit 1; }",
  "(cd N && touch N.ts) && touch N.ts",
  "N > N.ts && touch N.ts",
  "! ls N && touch N.ts",
  "cat N > N.ts && touch N.ts",
  "cp N N.ts && touch N.ts",
  "ls N | wc -l && touch N.ts",
  "ls N || touch N.ts",
  "ls N*.map && touch N.ts",
  "[[ N == N ]]",
  "[ -f N ] && touch N.ts",
  "[ ! -f N ] && touch N.ts && touch N.ts",
  "test -d . || touch N.ts",
  "echo 1 | grep -q N && { touch N.ts; touch N.ts; }",
  "if [ -f N ]; then touch N.ts; touch N.ts; else touch N.ts; fi",
  "case N in a) touch N.ts;; *) touch N.ts;; esac",
  "[ -d . ] && exit 0",
];
const PIECES = {
  bash: ANY_SHELL,
  zsh: [
    ...ANY_SHELL,
    "touch N*.map N.ts",
    "ls N*.map > N.ts",
    "echo 1 > [N]/N.ts && touch N.ts",
    "ls > [N]/N.ts && touch N.ts",
    "ls N*.map || touch N.ts",
    "ls N*.map | wc -l && touch N.ts",
    "echo N*.map",
    "echo N*.map | wc -l",
    "true | echo N*.map",
    "echo N*.map & wait",
    "ls =N=",
    "echo '=N= N*.map'",
    "size=$(echo N*.map; touch N.ts)",
    "for file in N*.map; do touch N.ts; done",
  ],
};
const FRAMES = ["@", "@", "(@)", "{ @; }", "{ @; } | cat", "if true; then @; fi"];
const CONDITION = /\b(?:if|case|grep)\b|\|\||[!\]] /;

function linesOf(pieces) {
  const block = fc
    .tuple(fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 2 }), fc.constantFrom(...FRAMES))
    .map(([chosen, frame]) => frame.replace("@", () => chosen.join("; ")));
  const sampling = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 200) };
  return fc.sample(fc.array(block, { minLength: 1, maxLength: 4 }), sampling).map((blocks) => {
    let count = 0;
    return `${blocks.join("; ")}; true`.replaceAll("N", () => `n${++count}`);
  });
}

for (const [shell, pieces] of Object.entries(PIECES)) {
  it.skipIf(spawnSync(shell, ["--version"]).error && !process.env.CI)(`lists the files that ${shell} makes`, () => {
    for (const command of linesOf(pieces)) {
      const cwd = mkdtempSync(join(tmpdir(), "ledger-shell-"));
      const env = { PATH: process.env.PATH, HOME: cwd, LC_ALL: "C" };
      const { stdout, status } = spawnSync(shell, ["-c", `exec 2>&1; ${command}`], { cwd, env, encoding: "utf8" });
      const made = readdirSync(cwd);
      rmSync(cwd, { recursive: true });
      const files = under("Files changed", begin().run(command, stdout, status !== 0));
      const sure = files.match(/n\d+\.ts(?! \(perhaps)/g) ?? [];
      const doubted = files.match(/n\d+\.ts(?= \(perhaps)/g) ?? [];
      expect(made, command).toEqual(expect.arrayContaining(sure));
      // Of a line that has failed, only the writes that open it are listed.
      if (status === 0) expect([...sure, ...doubted], command).toEqual(expect.arrayContaining(made));
      if (!CONDITION.test(command)) expect(doubted, command).toEqual([]);
    }
  });
}
