import { failed, failure, minor, passed, type Rule, totals } from "../rule.ts";

const PYTHON_FRAME = /^File ".*", line \d+/;
const PLACE = /^(?:--> \S+:\d+|at (?!.*(?:node_modules|node:)).*:\d+:\d+\)?$)/;

/** What shells, task runners and most programs say. These come last, after every tool's own rows. */
export const GENERAL: readonly Rule[] = [
  failure(
    "command not found",
    "found",
    /^(?:\S+: ){1,2}(?:line \d+: |\d+: )?(?:\S+: (?:command )?not found$|(?:command not|no matches) found\b)/,
    { doubtful: true },
  ),
  failure(
    "system error",
    ["denied", "no such"],
    /^[^\s:]+:(?:[a-z]+:\d+:|\d+:)? .*(?:[Pp]ermission denied|[Nn]o such file or directory)/,
    { doubtful: true },
  ),
  failure("unknown option", "unknown ", /^[Uu]nknown (?:command|option|flag|shorthand flag|argument)s?\b/, {
    doubtful: true,
  }),
  failure("crash", "fault", /^(?:\S+: .*)?Segmentation fault\b/, { doubtful: true }),
  failure("killed", "killed", /^(?:Killed(?:: 9)?$|\S+: line \d+: +\d+ Killed\b|zsh: killed )/, { doubtful: true }),
  failure("timeout", "timed out", /^(?:Command|command|Error: Command) timed out\b/),
  minor(
    failed(
      "task runner failed",
      "fail",
      /^(?:ERROR +(?:task|run) failed|task: Failed to run task |error: Recipe `.*` failed)/,
    ),
  ),
  failure(
    "exception",
    ["error", "exception"],
    /^(?:Uncaught |Unhandled exception\. )?[\w.]*(?:Error|Exception)(?: \[\w+\])?: \S.*(?<![,;{])$/,
    {
      heading: PYTHON_FRAME,
      details: [PLACE],
      doubtful: true,
    },
  ),
  failure(
    "error line",
    ["error", "fatal"],
    /^(?:\[ERROR\]|(?:[\w./-]+: )?(?:error|ERROR|FATAL|[Ff]atal error)(?:\[[\w-]+\])?:) \S.*(?<![,;{])$/,
    {
      details: [PLACE],
      doubtful: true,
    },
  ),
  minor(totals("plain totals", "pass", /^(?:[\w ]{1,20}: +)?\d+ (?:tests? )?passed[,;| ]+\d+ (?:tests? )?failed\b/i)),
  minor(passed("plain pass", "pass", /^(?:\P{L}{1,3} )?All (?:[\w-]+ ){0,2}(?:tests|checks) passed\b/u)),
];
