import { failed, failure, minor, passed, type Rule, totals } from "../rule.ts";

/** In every language the totals have one shape, and count the failed, passed, skipped and all tests in that order. */
function translatedTotals(failures: string): RegExp {
  const label = String.raw`[^\d!]{1,40}`;
  return new RegExp(String.raw`^[\p{L} ]{1,24}! +[-–:]${label} ${failures}(?:[,，、]${label} \d+){3}`, "u");
}

/** In every language a build ends with its count of errors, a blank line and the time taken. */
const ELAPSED = /^[\p{L} :]{1,40} 00:\d\d:\d\d[.,]\d\d$/u;
const errorCount = (count: string): RegExp => new RegExp(String.raw`^${count} [\p{L} ()]{1,24}$`, "u");

export const DOTNET: readonly Rule[] = [
  failure("msbuild error", "error", /^\S.*?: error (?:CS|FS|BC|CA|SA|IDE|NU|MSB|NETSDK|C|LNK)\d+: /),
  failure("dotnet test failure", "fail", /^(?:Failed|failed) (?<id>[\w.]+(?:\(.*\))?) [[(](?:< )?\d[\w ]*s[\])]$/, {
    details: [/^(?!Error Message:)\S/, /^Expected:/, /^(?:Actual|But was):/, /^at .* in .*:(?:line )?\d+$/],
  }),
  totals("dotnet test totals", "fail", /^(?:(?:Passed|Failed)! +- Failed: |Test summary: total: \d)/),
  failed("dotnet test failed, translated", "! ", translatedTotals(String.raw`[1-9]\d*`)),
  passed("dotnet test passed, translated", "! ", translatedTotals("0")),
  passed("dotnet build passed", "succe", /^(?:Build succeeded(?:\.$| in | with )|Test Run Successful\.)/),
  failed("dotnet build failed", "fail", /^(?:Build FAILED\.|Build failed with \d|Test Run Failed\.)/),
  { ...minor(passed("msbuild counted no errors", " 00:", ELAPSED)), closes: errorCount("0") },
  { ...minor(failed("msbuild counted errors", " 00:", ELAPSED)), closes: errorCount(String.raw`[1-9]\d*`) },
];
