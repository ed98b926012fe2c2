import { anyOf } from "../../../harnesses/any-of.ts";
import { ANY_LINE, failed, failure, minor, passed, pending, type Rule } from "../rule.ts";

/** Two checks can share a name, or a link. */
function checkRow(state: string): RegExp {
  return new RegExp(String.raw`^(?<id>[^\t]+)\t${state}\t\w+\t(?<link>\S*)`);
}

const REFUSALS: readonly Rule[] = [
  failure("git conflict", "conflict", /^CONFLICT \([\w/ ]+\): /),
  failure("git push rejected", "rejected", /^! \[(?:remote )?rejected\] /, {
    details: [/^hint: Updates were rejected/],
  }),
  failed(
    "git stopped",
    ["fail", "error"],
    /^(?:Automatic merge failed;|error: (?:failed to push some refs|could not (?:apply|revert) ))/,
  ),
  failure("git would lose changes", "error", /^error: .* would be (?:overwritten|removed) by \w+:$/, {
    details: [ANY_LINE],
  }),
  failure("git ignored paths", "ignored by", /^The following paths are ignored by /, { details: [ANY_LINE] }),
  failure("git fatal", "fatal", /^fatal: /, { doubtful: true }),
];

/** Whether a line of failure is git's own, and not a hook's or another program's. */
export const isGitRefusal: (line: string) => boolean = anyOf(REFUSALS.map(({ pattern }) => pattern));

export const GIT: readonly Rule[] = [
  ...REFUSALS,
  minor(failed("git hook failed", "fail", /^husky - \S+ (?:script|hook) failed/)),
  failure(
    "gh error",
    ["gh: ", "graphql: ", "fail"],
    /^(?:gh: .*\(HTTP \d+\)$|GraphQL: \S|pull request create failed: )/,
  ),
  failure("gh failed check", "fail", checkRow("fail")),
  minor(passed("gh passed check", "pass", checkRow("pass"))),
  pending("gh pending check", "pending", checkRow("pending")),
  passed("gh checks passed", "succe", /^All checks were successful$/),
  failed("gh checks failed", "succe", /^Some checks were not successful$/),
  minor(
    failed("github actions step failed", "completed with", /^(?:X |Error: )?Process completed with exit code [1-9]/),
  ),
];
