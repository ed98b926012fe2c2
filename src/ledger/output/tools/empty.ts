import { empty, type Rule } from "../rule.ts";

/** Runs of no tests, which the runners report as a success. These come before the rows for their totals. */
export const EMPTY: readonly Rule[] = [
  empty("cargo ran no tests", "pass", /^test result: ok\. 0 passed/),
  empty("go ran no tests", "ok", /^ok\s+\S+\s+\S+ \[no tests to run\]/),
  empty("surefire ran no tests", "fail", /^Tests run: 0, +Failures: 0, Errors: 0/),
  empty(
    "rspec, minitest or exunit ran no tests",
    "fail",
    /^0 (?:examples|tests|runs, 0 assertions), 0 failures(?:$|, 0 errors)/,
  ),
  empty("mocha ran no tests", "pass", /^0 passing \(\w+\)$/),
];
