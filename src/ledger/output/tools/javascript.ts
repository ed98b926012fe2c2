import { ANY_LINE, failed, failure, minor, passed, type Rule, totals } from "../rule.ts";

const THROWN = /^(?:[A-Z]\w*)?Error\b[^:]{0,30}: |^expect\(|^error: /;
const EXPECTED = /^(?:Expected(?: \w+)?|expected): /;
const RECEIVED = /^(?:Received(?: \w+)?|actual): /;
const OWN_FRAME = /^(?:at|❯) (?!.*(?:node_modules|node:)).*:\d+:\d+\)?$/;
const ASSERTION = [THROWN, RECEIVED, OWN_FRAME, EXPECTED];

export const JAVASCRIPT: readonly Rule[] = [
  failed("jest coverage too low", "coverage", /^Jest: ".*" coverage threshold for \w+ \(.*\) not met/),
  failed("vitest or c8 coverage too low", "coverage", /^ERROR: Coverage for \w+ \([\d.]+%\) does not meet /),
  totals("vitest file totals", ["pass", "fail"], /^Test Files +\d+ (?:passed|failed)/),
  totals("vitest, jest or pest totals", ["pass", "fail"], /^Tests:? +(?:\d+ \w+, )*\d+ (?:passed|failed)/),
  failed("vitest unhandled errors", "error", /^Errors +[1-9]\d* errors?$/),
  failed("vitest or jest found no tests", "no test", /^No test(?:s| files) found, exiting with code 1/),
  failure("vitest failure", "fail", /^FAIL +\S.* > (?<id>.+)$/, { details: ASSERTION }),
  failure("vitest suite failure", "fail", /^FAIL +\S.* \[ \S+ \]$/, { details: ASSERTION }),
  minor(failed("jest failed file", "fail", /^FAIL +(?:\S+ +)?\S+\.[cm]?[jt]sx?(?: \(.*\))?$/)),
  failed("jest failed suites", "fail", /^Test Suites: \d+ failed/),
  failure("jest failure", "●", /^● (?:Test suite failed to run|.* › (?<id>.+))$/, {
    details: [ANY_LINE, RECEIVED, OWN_FRAME],
  }),
  // Many programs use these marks as bullets.
  failure("jest top-level failure", "●", /^● (?!Console$)(?<id>.+)$/, { details: ASSERTION, needsDetails: true }),

  totals("mocha totals", ["pass", "fail"], /^\d+ (?:passing \(\w+\)|failing)$/),
  passed("node:test or tape passed", "pass", /^[#ℹ] pass +[1-9]\d*$/),
  failed("node:test or tape failed", "fail", /^[#ℹ] fail +[1-9]\d*$/),
  failure("tap failure", "ok", /^not ok \d+ (?!.*# (?:TODO|SKIP))/, {
    details: [/^error: (?![|>])/, EXPECTED, RECEIVED, /^location: /],
  }),
  totals("bun totals", ["pass", "fail"], /^(?:[1-9]\d* pass|[1-9]\d* fail)$/),
  minor(passed("bun no failures", "fail", /^0 fail$/)),
  failure("bun failure", "fail", /^\(fail\) (?<id>.+?)(?: \[[\d.]+m?s\])?$/, {
    details: ASSERTION,
    detailsMayPrecede: true,
  }),
  totals("deno totals", "pass", /^(?:ok|FAILED) \| \d+ passed/),
  failure("deno failure", "fail", /^\S.* \.\.\. FAILED \(\w+\)$/),
  totals("playwright totals", ["pass", "fail"], /^\d+ (?:passed \([\d.]+m?[smh]\)|failed)$/),
  failure("playwright failure", ") ", /^\d+\) (?:\[.*\] › )?\S+:\d+:\d+ › (?:.* › )?(?<id>.+?)(?: ─+)?$/, {
    details: ASSERTION,
  }),

  failure("tsc error", "error", /^(?:\S.*(?:\(\d+,\d+\):|:\d+:\d+ -) )?error TS\d+: /),
  passed("tsc clean", "error", /^Found 0 errors\b/),
  failure("eslint error", "error", /^\d+:\d+ +error +\S/, { heading: /^(?!\d+:\d+ )\S/ }),
  totals("eslint totals", "problem", /^✖ \d+ problems? \(\d+ errors?/),
  failed("eslint warning limit", "warn", /^ESLint found too many warnings/),
  totals(
    "oxlint or svelte-check totals",
    "error",
    /^(?:Found \d+ warnings? and \d+ errors?|svelte-check found \d+ errors?)/,
  ),
  // Biome heads its warnings in the same way. Only the mark before the message tells an error.
  failure("biome error", "━━", /^\S+ (?:lint\/|assist\/|format|parse|organizeImports).*━━$/, {
    details: [/^[×✖] /],
    needsDetails: true,
  }),
  minor(passed("biome checked", "checked ", /^Checked \d+ files? in /)),
  failure("prettier unformatted file", "warn", /^\[warn\] \S+\.\w+$/, { doubtful: true }),
  failed("prettier failed", "issue", /^Code style issues found in /),
  passed("prettier clean", "prettier", /^All matched files use Prettier code style!/),

  passed(
    "vite, next or webpack built",
    ["built in", "succe"],
    /^(?:✓ built in |(?:✓ )?Compiled successfully|webpack \S+ compiled successfully)/,
  ),
  failure("vite or next build failure", ["error", "fail"], /^(?:error during build:|Failed to compile\.)$/, {
    details: [ANY_LINE, /^(?:file: |Type error: )/],
  }),
  failure("esbuild error", "error", /^[✘X] \[ERROR\] /, { details: [/^\S+:\d+:\d+:$/] }),
  failure(
    "marked test failure",
    ["×", "✕", "✖", "✗", "✘"],
    /^[×✕✖✗✘] +(?! )(?=.*s[)\]]?$)(?:.* [>›] )?(?<id>.+?) [([]?[\d.]+ ?m?s[)\]]?$/,
    {
      details: [/^→ /, ...ASSERTION],
    },
  ),
  failure("mocha failure", ") ", /^\d+\) \S/, { details: [THROWN, /^[^:]+:$/, OWN_FRAME], needsDetails: true }),

  minor(
    failed(
      "npm, pnpm, yarn or bun script failed",
      ["fail", "error"],
      /^(?:npm (?:error|ERR!) (?:Lifecycle script|code \d|command failed)|ELIFECYCLE |error Command failed with exit code|error: script ".*" exited with code)/,
    ),
  ),
  failure("npm error", ["error", "err!"], /^npm (?:error|ERR!) (?:code E[A-Z\d]+|Missing script: )/, {
    details: [/^npm (?:error|ERR!) (?!code|syscall|path|errno|To see|A complete)\w/],
  }),
  failure("pnpm error", "err_", /^ERR_PNPM_\w+/),
  minor(passed("turborepo totals", "succe", /^Tasks: +(\d+) successful, \1 total/)),
];
