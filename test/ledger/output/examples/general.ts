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
];
