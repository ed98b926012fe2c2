import { ANY_LINE, failed, failure, minor, passed, type Rule, totals } from "../rule.ts";

const EXCEPTION = /^[\w.]*(?:Error|Exception|Exit|Interrupt|DoesNotExist)(?::|$)/;

export const PYTHON: readonly Rule[] = [
  failure(
    "pytest report",
    "___",
    /^_{3,} (?:ERROR (?:collecting|at \w+ of) )?(?:[A-Z]\w*\.)?(?<id>\S*test\S*(?: .*\])?) _{3,}$/i,
    {
      details: [/^E {2,}\S/, /^(?!.*site-packages)[^\s:]+\.py:\d+: (?:in )?\w+$/, /^E {2,}[\w.]*(?:Error|Exception)\b/],
    },
  ),
  failure(
    "pytest short summary",
    ["fail", "error"],
    /^(?:FAILED|ERROR) (?:\S+\.py::(?:\w+::)*|(?=\S+\.py(?: |$)))(?<id>[^\s[]+(?:\[.*?\])?)(?: - |$)/,
  ),
  failure(
    "pytest verbose failure",
    ["fail", "error"],
    /^\S+\.py::(?:\w+::)*(?<id>[^\s[]+(?:\[.*\])?) (?:FAILED|ERROR)\b/,
  ),
  totals(
    "pytest totals",
    ["pass", "fail", "error"],
    /^(?:=+ )?\d+ (?:passed|failed|errors?)(?:, \d+ [a-z ]+)* in [\d.]+ ?s/,
  ),
  failed("pytest found no tests", "no test", /^(?:=+ )?no tests (?:ran|collected)\b/),
  failed("pytest selected no tests", "deselected", /^(?:=+ )?\d+ deselected in /),
  failed(
    "pytest coverage too low",
    "coverage",
    /^FAIL Required test coverage of |^(?:ERROR: )?Coverage failure: total of /,
  ),
  failure("unittest failure", ["fail", "error"], /^(?:FAIL|ERROR): \w+ \([\w.]+\)/, {
    details: [EXCEPTION, /^File "(?!.*(?:site-packages|\/unittest\/)).*", line \d+/],
  }),
  failed("unittest failed", "fail", /^FAILED \((?:failures|errors|unexpected successes)=\d/),
  passed("unittest passed", "ok", /^OK(?: \((?:skipped|expected failures)=\d.*\))?$/),
  failure("mypy or pyright error", "error", /^\S+\.pyi?:\d+(?::\d+)?(?::| -) error: /),
  failed("mypy, ruff, tsc or biome errors", "error", /^Found [1-9]\d* errors?(?:\.$| in |\b.* [1-9]\d* remaining)/),
  passed("ruff fixed everything", "error", /^Found \d+ errors? \(\d+ fixed, 0 remaining\)/),
  passed("mypy clean", "succe", /^Success: no issues found /),
  totals("pyright totals", "error", /^\d+ errors?, \d+ warnings?, \d+ (?:informations?|notes?)/),
  failure("ruff, flake8 or pylint diagnostic", ".py:", /^[^\s:]+\.py:\d+:\d+: [A-Z]{1,5}\d{3,4}:? /),
  // Ruff's full format puts the message above the place. Rust does the same for warnings, so the suffix matters.
  failure("ruff full diagnostic", "-->", /^--> \S+\.(?:pyi?|ipynb):\d+:\d+$/, { heading: ANY_LINE }),
  passed("ruff clean", "pass", /^All checks passed!$/),
  failure("black or ruff unformatted file", "format", /^[Ww]ould reformat:? \S/),
  failed("black or ruff format failed", "format", /^\d+ files? would be reformatted/),
  passed("ruff format clean", "format", /^\d+ files? already formatted$/),
  failure("pre-commit hook failure", "fail", /^\w.*\.{4}Failed$/, { details: [/^- files were modified/] }),
  minor(passed("pre-commit hook passed", "pass", /^\w.*\.{4}Passed$/)),
];
