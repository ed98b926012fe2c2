import { failing, passing } from "./example.ts";

export default [
  failing(
    "jest below its coverage floor",
    `
S Jest: "global" coverage threshold for branches (80%) not met: 71.4%
  Tests:       9 passed, 9 total`,
  ),
  failing(
    "vitest below its coverage floor",
    `
        Tests  9 passed (9)
S ERROR: Coverage for lines (71.4%) does not meet global threshold (80%)`,
  ),
  passing(
    "the last lines of bun test",
    `
S  0 fail
   27 expect() calls
  Ran 12 tests across 5 files.`,
  ),
  failing(
    "vitest",
    `
M      × adds 9ms
F  FAIL  test/cart.test.ts > cart > adds
D AssertionError: expected 1 to be 2 // Object.is equality
   ❯ node_modules/chai/index.js:10:3
D  ❯ test/cart.test.ts:4:47
F  FAIL  test/tax.test.ts [ test/tax.test.ts ]
D Error: Cannot find module './rates.ts'
S  Test Files  2 failed (2)
S       Tests  1 failed | 1 passed (2)`,
  ),
  failing(
    "vitest with an unhandled error",
    `
F TypeError: socket.close is not a function
   Test Files  1 passed (1)
S      Errors  1 error`,
  ),
  passing(
    "vitest with logged errors",
    `
  stderr | test/cart.test.ts > reports errors
  Error: payment failed
S  Test Files  3 passed (3)
S       Tests  40 passed | 2 skipped (42)`,
  ),
  failing(
    "vitest without tests",
    `
S No test files found, exiting with code 1`,
  ),
  failing(
    "jest",
    `
  FAIL src/cart.test.js
M     ✕ adds (3 ms)
    ● Console
F   ● cart › adds
D     expect(received).toBe(expected) // Object.is equality
      Expected: 2
D     Received: 1
D       at Object.toBe (src/cart.test.js:4:17)
F   ● rounds
D     TypeError: round is not a function
S Test Suites: 1 failed, 1 total
S Tests:       2 failed, 1 skipped, 5 passed, 8 total`,
  ),
  failing(
    "the start of jest",
    `
S FAIL src/cart.test.js (5.2 s)`,
  ),
  failing(
    "mocha",
    `
      1) adds
    4 passing (12ms)
S   1 failing

F   1) cart
D        adds:
D      AssertionError [ERR_ASSERTION]: 1 == 2
D       at Context.<anonymous> (test/cart.js:5:12)`,
  ),
  failing(
    "node:test",
    `
F not ok 1 - adds
D   location: '/shop/cart.test.mjs:1:55'
D   expected: 2
D   actual: 1
  not ok 2 - rounds # TODO
  # pass 1
S # fail 1`,
  ),
  passing(
    "node:test",
    `
S ℹ pass 4
  ℹ fail 0`,
  ),
  failing(
    "bun",
    `
D error: expect(received).toBe(expected)
D Received: 1
D       at <anonymous> (/shop/cart.test.ts:4:13)
F (fail) cart > adds [0.31ms]
   3 pass
S  1 fail`,
  ),
  passing(
    "bun",
    `
S  3 pass
   0 fail`,
  ),
  failing(
    "deno",
    `
F adds ... FAILED (2ms)
S FAILED | 2 passed | 1 failed (14ms)`,
  ),
  failing(
    "playwright",
    `
M   ✘  1 cart.spec.ts:3:5 › checks out (5.1s)
F   1) [chromium] › cart.spec.ts:3:5 › checks out ─────────
D     Error: expect(locator).toBeVisible() failed
S   1 failed
    6 passed (9.8s)`,
  ),
  failing(
    "tsc",
    `
F src/cart.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'.
F src/tax.ts:9:1 - error TS2304: Cannot find name 'rate'.
S npm error Lifecycle script \`check\` failed with error:`,
  ),
  failing(
    "eslint",
    `
D /shop/src/cart.js
    2:1  warning  Unexpected console statement  no-console
F   3:7  error    'rate' is never used          no-unused-vars

S ✖ 2 problems (1 error, 1 warning)`,
  ),
  failing(
    "eslint with a limit on warnings",
    `
  ✖ 2 problems (0 errors, 2 warnings)
S ESLint found too many warnings (maximum: 0).`,
  ),
  failing(
    "biome",
    `
  cart.ts:1:9 lint/suspicious/noExplicitAny ━━━━━━━━━━

    ! Unexpected any. Specify a different type.

    > 1 │ const a: any = 1;
F cart.ts:2:1 lint/suspicious/noDebugger  FIXABLE  ━━━━━━━━━━

D   × This is an unexpected use of the debugger statement.
  Checked 1 file in 4ms. No fixes applied.
S Found 1 error.`,
  ),
  passing(
    "biome",
    `
S Checked 27 files in 25ms. No fixes applied.`,
  ),
  failing(
    "prettier",
    `
F [warn] src/cart.ts
S [warn] Code style issues found in the above file. Run Prettier with --write to fix.`,
  ),
  passing(
    "prettier, oxlint and tsc",
    `
S All matched files use Prettier code style!
S Found 3 warnings and 0 errors.
S Found 0 errors. Watching for file changes.`,
  ),
  passing(
    "vite",
    `
S ✓ built in 1.21s`,
  ),
  passing(
    "turborepo",
    `
S  Tasks:    4 successful, 4 total`,
  ),
  failing(
    "vite and esbuild",
    `
F error during build:
D Could not resolve "./rates" from "src/tax.ts"
F ✘ [ERROR] Expected ";" but found "rate"
D     src/fee.ts:3:9:`,
  ),
  failing(
    "npm and pnpm",
    `
F npm error code ERESOLVE
D npm error ERESOLVE unable to resolve dependency tree
F  ERR_PNPM_OUTDATED_LOCKFILE  Cannot install with "frozen-lockfile"`,
  ),
];
