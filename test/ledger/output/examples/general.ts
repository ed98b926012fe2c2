import { failing, passing, undecided } from "./example.ts";

export default [
  failing(
    "shells",
    `
F bash: line 1: pnpm: command not found
F zsh:1: no matches found: *.spec.ts
F sh: 1: vitest: not found
F bash: ./deploy.sh: Permission denied
F (eval):cd:1: no such file or directory: web
F Segmentation fault (core dumped)
F unknown flag: --wait`,
  ),
  failing(
    "a timeout",
    `
F Command timed out after 2m 0s`,
  ),
  failing(
    "a task runner",
    `
F [lint] error: no configuration file
S [lint] ERROR task failed`,
  ),
  failing(
    "a script's own totals",
    `
S Results: 9 passed, 2 failed`,
  ),
  passing(
    "a script's own totals",
    `
S Results: 11 passed, 0 failed`,
  ),
  passing(
    "a script's own verdict",
    `
S ✅ All smoke tests passed!`,
  ),
  undecided(
    "an error after a pass",
    `
  Tests:       8 passed, 8 total
F Error: connect ECONNREFUSED`,
  ),
  undecided(
    "source code",
    `
  if (error) throw new Error("failed");
  Error: err.Error(),
  1) Check the error log
  ● cart.service - The cart
  src/cart.go:12:\treturn errors.New("0 failed")`,
  ),
  failing(
    "a killed process",
    `
  > Task :test
F Killed`,
  ),
  undecided(
    "cargo without tests",
    `
      Finished \`test\` profile [unoptimized] target(s) in 0.1s
S test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 40 filtered out`,
  ),
  undecided(
    "go without tests",
    `
  PASS
S ok  shop/cart 0.002s [no tests to run]`,
  ),
  undecided(
    "maven without tests",
    `
S [INFO] Tests run: 0, Failures: 0, Errors: 0, Skipped: 0
  [INFO] BUILD SUCCESS`,
  ),
  undecided(
    "other runners without tests",
    `
S 0 examples, 0 failures
S 0 runs, 0 assertions, 0 failures, 0 errors, 0 skips
S 0 passing (1ms)`,
  ),
];
