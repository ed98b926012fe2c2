import { ANY_LINE, failed, failure, minor, passed, type Rule, totals } from "../rule.ts";

/** C, C++ and Swift, and the build tools around them. */
export const NATIVE: readonly Rule[] = [
  failure("compiler or xctest error", "error", /^[^\s:]+\.\w+:\d+(?::\d+)?: (?:fatal )?error: /),
  failure("linker error", "undefined ", /^\S.*: undefined reference to |^Undefined symbols for architecture /),
  failure("cmake error", "error", /^CMake Error\b/, { details: [ANY_LINE] }),
  failure("make has no rule", "***", /^g?make(?:\[\d+\])?: \*\*\* No (?:rule to make|targets)/),
  minor(failed("make or ninja failed", ["***", "fail"], /^(?:g?make(?:\[\d+\])?: \*\*\* |ninja: build stopped: )/)),
  totals("ctest totals", "pass", /^\d+% tests passed, \d+ tests? failed/),
  failure("ctest failure", "***", /^\d+\/\d+ Test +#\d+: .*\*\*\*(?:Failed|Exception|Timeout|Not Run)/),
  failure("googletest failure", "fail", /^\[ {2}FAILED {2}\] \S+\.\S.* \(\d+ ms\)$/, {
    details: [/^\S+:\d+: Failure$/, /^(?:Expected|Value of)/, /^(?:Which is|Actual): /],
    detailsMayPrecede: true,
  }),
  failed("googletest failed", "fail", /^\[ {2}FAILED {2}\] \d+ tests?, listed/),
  passed("googletest passed", "pass", /^\[ {2}PASSED {2}\] \d+ tests?\./),
  failure("sanitizer report", "error", /^==\d+== ?ERROR: \w+Sanitizer/, { details: [/^#\d+ .*:\d+/] }),
  totals("xctest totals", "fail", /^Executed \d+ tests?, with .*\d+ failures?/),
  failure("swift testing issue", "issue", /^\S+ +Test .* recorded an issue at /),
  passed(
    "swift or xcodebuild passed",
    ["pass", "succe"],
    /^(?:\S+ +Test run with \d+ tests? .*passed after|\*\* \w+ SUCCEEDED \*\*)/,
  ),
  failed(
    "swift or xcodebuild failed",
    "fail",
    /^(?:\S+ +Test run with \d+ tests? .*failed after|\*\* \w+ FAILED \*\*)/,
  ),
];
