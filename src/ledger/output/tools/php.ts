import { ANY_LINE, failure, passed, type Rule, totals } from "../rule.ts";

export const PHP: readonly Rule[] = [
  passed("phpunit passed", "ok", /^OK \(\d+ tests?, \d+ assertions?\)/),
  totals("phpunit totals", "assertions", /^Tests: \d+, Assertions: \d+/),
  failure("phpunit failure", ") ", /^\d+\) [\w\\]+::\w+/, { details: [ANY_LINE, /^\S+\.php:\d+$/] }),
  failure("php fatal error", "error", /^(?:PHP )?(?<id>(?:Fatal|Parse) error): .* in \S+\.php/),
  passed("phpstan clean", "error", /^\[OK\] No errors$/),
];
