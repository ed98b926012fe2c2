import { failure, type Rule, totals } from "../rule.ts";

export const ELIXIR: readonly Rule[] = [
  totals("exunit totals", "fail", /^(?:\d+ (?:doctests?|propert(?:y|ies)), )*\d+ tests?, \d+ failures?/),
  failure("exunit failure", ") ", /^\d+\) (?:doc)?test .* \([A-Z][\w.]*\)$/, {
    details: [/^\S+\.exs?:\d+$/, /^left: |^\*\* \(/, /^right: /],
  }),
  failure("elixir exception", ") ", /^\*\* \([A-Z][\w.]*\) /, { doubtful: true }),
];
