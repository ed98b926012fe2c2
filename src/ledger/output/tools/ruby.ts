import { ANY_LINE, failed, failure, passed, type Rule, totals } from "../rule.ts";

export const RUBY: readonly Rule[] = [
  totals("rspec totals", "fail", /^\d+ examples?, \d+ failures?/),
  failure("rspec failure", "fail", /^Failure\/Error:/, {
    heading: /^\d+\) /,
    details: [/^expected\b|^\w[\w:]*Error:/, /^got: /, /^# \.\/\S+:\d+/],
  }),
  totals("minitest totals", "assertions", /^\d+ (?:runs|tests), \d+ assertions, \d+ failures/),
  failure("minitest failure", "#test_", /^[A-Z][\w:]*#test_.*:$/, { details: [ANY_LINE, /^Actual: /] }),
  failed(
    "simplecov coverage too low",
    "coverage",
    /^[\w ]{0,30}[Cc]overage[\w ]{0,12} \([\d.]+%\) is below the expected minimum/,
  ),
  failure("rubocop offense", ".rb:", /^\S+\.rb:\d+:\d+: [CWEF]: (?!\[Corrected\])/),
  passed(
    "rubocop clean",
    "offense",
    /^\d+ files? inspected, (?:no offenses detected|(\d+) offenses? detected, \1 offenses? corrected)/,
  ),
  failed("rubocop offenses", "offense", /^\d+ files? inspected, \d+ offenses? detected/),
  failure("uncaught ruby exception", ".rb:", /^\S+\.rb:\d+:in .* \([A-Z][\w:]*\)$/, { doubtful: true }),
];
