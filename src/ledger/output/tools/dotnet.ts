import { failed, failure, passed, type Rule, totals } from "../rule.ts";

export const DOTNET: readonly Rule[] = [
  failure("msbuild error", "error", /^\S.*?: error (?:CS|FS|BC|CA|SA|IDE|NU|MSB|NETSDK|C|LNK)\d+: /),
  failure("dotnet test failure", "fail", /^(?:Failed|failed) (?<id>[\w.]+(?:\(.*\))?) [[(](?:< )?\d[\w ]*s[\])]$/, {
    details: [/^(?!Error Message:)\S/, /^Expected:/, /^(?:Actual|But was):/, /^at .* in .*:(?:line )?\d+$/],
  }),
  totals("dotnet test totals", "fail", /^(?:(?:Passed|Failed)! +- Failed: |Test summary: total: \d)/),
  passed("dotnet build passed", "succe", /^(?:Build succeeded(?:\.$| in | with )|Test Run Successful\.)/),
  failed("dotnet build failed", "fail", /^(?:Build FAILED\.|Build failed with \d|Test Run Failed\.)/),
];
