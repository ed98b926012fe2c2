import { ANY_LINE, evenIfEmpty, failed, failure, minor, passed, type Rule, totals } from "../rule.ts";

export const RUST: readonly Rule[] = [
  failed("cargo build failed", "error", /^error: (?:could not compile|aborting due to) /),
  minor(
    failed(
      "cargo test failed",
      "error",
      /^error: (?:(?:doc)?test failed, to rerun|test run failed|\d+ targets? failed)/,
    ),
  ),
  failure("rustc error", "error", /^error\[E\d+\]: /, { details: [/^--> /, /^\|.*\^ \S/] }),
  failure("rustc or clippy uncoded error", "error", /^error: /, { details: [/^--> /], needsDetails: true }),
  failure("cargo test failure", "fail", /^test (?<id>\S.*) \.\.\. FAILED$/),
  // A test that should panic prints this too, under --nocapture.
  failure("rust panic", "panic", /^thread '(?<id>[^']+)'(?: \(\d+\))? panicked at /, {
    details: [ANY_LINE, /^left: /, /^right: /],
    doubtful: true,
  }),
  failure("nextest failure", ["fail"], /^FAIL \[ *[\d.]+s\] .* (?<id>\S+)$/),
  totals("cargo test totals", "pass", /^test result: (?:ok|FAILED)\. \d+ passed/),
  totals("nextest totals", "pass", /^Summary \[ *[\d.]+s\] [\d/]+ tests? run: /),
  evenIfEmpty(
    minor(passed("cargo build finished", "finished ", /^Finished `?\w+`? (?:profile )?\[.*\] target\(s\) in /)),
  ),
];
