import { ANY_LINE, evenIfEmpty, failed, failure, minor, passed, type Rule, totals } from "../rule.ts";

const THROWN = /^(?:[a-z]\w*\.)+\w*(?:Error|Exception|Failure)\b/;
const OWN_FRAME =
  /^at (?!(?:app\/\/)?(?:java|jdk|sun|kotlin|scala|org\.(?:junit|opentest4j|assertj|hamcrest))\b)\S+\(\w+\.\w+:\d+\)/;

export const JVM: readonly Rule[] = [
  minor(totals("surefire class totals", "fail", /^Tests run: \d+, Failures: \d+.*Time elapsed/)),
  totals("surefire totals", "fail", /^Tests run: \d+, +Failures: \d+/),
  failure(
    "surefire failure",
    ["fail", "error"],
    /^(?:[\w$]+\.)*(?<id>[\w$]+)(?![\w$.]).*? Time elapsed: [^<]*<<< (?:FAILURE|ERROR)!$/,
    {
      details: [THROWN, OWN_FRAME],
    },
  ),
  failure("surefire result", "error", /^\[ERROR\] {3}[A-Z][\w$]*(?:>[\w$]+)?\.(?<id>[\w$]+)(?::\d+| »)/),
  failure("maven compiler error", "error", /^\[ERROR\] (?<id>\S+\.(?:java|kt):\[\d+,\d+\]) /, {
    details: [/^symbol: /],
  }),
  failure("maven goal failure", "fail", /^Failed to execute goal /, { doubtful: true }),
  evenIfEmpty(passed("maven or gradle passed", "succe", /^BUILD SUCCESS(?:FUL in .*)?$/)),
  failed("maven or gradle failed", "fail", /^BUILD (?:FAILURE$|FAILED\b)/),
  minor(failed("gradle task failed", "fail", /^> Task :\S+ FAILED$/)),
  failure("gradle test failure", "fail", /^[^>]+ > .* FAILED$/, { details: [ANY_LINE, OWN_FRAME] }),
  failure("gradle cause", "fail", /^FAILURE: Build failed/, { details: [/^(?!\* )\S/, /^> /], doubtful: true }),
  failed("gradle test totals", "fail", /^\d+ tests? completed, \d+ failed/),
  failure("javac error", "error", /^\S+\.java:\d+: error: /, { details: [/^symbol: /] }),
  failure("kotlinc error", ".kt:", /^e: \S+\.kt:/),
  failure("scalac error", "error", /^\[error\] (?:\S+\.scala:\d+:\d+: |-- .*Error: \S+\.scala:\d+)/),
  failure("scalatest failure", "fail", /^- .* \*\*\* FAILED \*\*\*/, { details: [ANY_LINE] }),
  totals("sbt test totals", "fail", /^(?:Tests: succeeded \d+, failed \d+|(?:Passed|Failed): Total \d+, Failed \d+)/),
  minor(passed("sbt passed", "succe", /^\[success\] Total time: /)),
  minor(failed("sbt failed", "error", /^\[error\] Total time: /)),
  failure("uncaught jvm exception", "exception", /^Exception in thread "/, { details: [OWN_FRAME], doubtful: true }),
];
