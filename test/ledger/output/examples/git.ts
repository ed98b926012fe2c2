import { failing, passing, undecided } from "./example.ts";

export default [
  failing(
    "a merge",
    `
F CONFLICT (content): Merge conflict in src/cart.ts
S Automatic merge failed; fix conflicts and then commit the result.`,
  ),
  failing(
    "a push",
    `
F  ! [rejected]        main -> main (fetch first)
S error: failed to push some refs to 'example.com:shop.git'`,
  ),
  failing(
    "a checkout and an add",
    `
F error: Your local changes to the following files would be overwritten by checkout:
D \tsrc/cart.ts
F The following paths are ignored by one of your .gitignore files:
D dist`,
  ),
  failing(
    "a hook",
    `
F fatal: not a git repository (or any of the parent directories): .git
S husky - pre-commit script failed (code 1)`,
  ),
  failing(
    "gh",
    `
F gh: Not Found (HTTP 404)
S Error: Process completed with exit code 1.`,
  ),
  failing(
    "gh pr checks",
    `
S Some checks were not successful
F lint\tfail\t1m27s\thttps://example.com/runs/1
  test\tpass\t2m15s\thttps://example.com/runs/2`,
  ),
  undecided(
    "gh pr checks, still running",
    `
  test\tpass\t2m15s\thttps://example.com/runs/2
S lint\tpending\t0\thttps://example.com/runs/1`,
  ),
  passing(
    "gh pr checks",
    `
S test\tpass\t2m15s\thttps://example.com/runs/2`,
  ),
  passing(
    "gh pr checks in a terminal",
    `
S All checks were successful`,
  ),
];
