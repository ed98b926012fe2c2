import { failing, passing, undecided } from "./example.ts";

export default [
  failing(
    "cargo test",
    `
      Finished \`test\` profile [unoptimized + debuginfo] target(s) in 0.41s
M test tests::adds ... FAILED
  ---- tests::adds stdout ----
F thread 'tests::adds' (9965) panicked at src/lib.rs:12:9:
D assertion \`left == right\` failed
D   left: 4
D  right: 5
S test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s
  error: test failed, to rerun pass \`--lib\``,
  ),
  failing(
    "the end of cargo test",
    `
S error: test failed, to rerun pass \`--lib\``,
  ),
  failing(
    "cargo build and clippy",
    `
  warning: unused variable: \`rate\`
   --> src/tax.rs:3:9
F error[E0308]: mismatched types
D   --> src/lib.rs:15:12
  15 | fn f()->u8{"a"}
D    |         -- ^^^ expected \`u8\`, found \`&str\`
F error: this \`if\` has identical blocks
D   --> src/lib.rs:20:5
S error: could not compile \`shop\` (lib) due to 2 previous errors`,
  ),
  failing(
    "nextest",
    `
F         FAIL [   0.004s] shop tests::adds
S      Summary [   0.005s] 3 tests run: 2 passed, 1 failed, 0 skipped`,
  ),
  passing(
    "cargo test with an expected panic",
    `
  thread 'tests::rejects' panicked at src/lib.rs:30:9:
S test result: ok. 7 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.01s
  test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s`,
  ),
  undecided(
    "cargo test without tests",
    `
S test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 4 filtered out; finished in 0.00s`,
  ),
  passing(
    "cargo build",
    `
S     Finished \`dev\` profile [unoptimized + debuginfo] target(s) in 1.02s`,
  ),
];
