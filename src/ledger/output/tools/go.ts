import { evenIfEmpty, failed, failure, minor, passed, type Rule } from "../rule.ts";

const LOGGED = /^\S+\.go:\d+: \S/;
const ASSERTED = /^\S+\.go:\d+: .*\b(?:want|expected|got|should|failed|error)\b|^Error:\s/i;
const OWN_FRAME =
  /^(?!.*(?:\/src\/(?:runtime|testing|time|net|os|sync|reflect)\/|\/pkg\/mod\/))\S+\.go:\d+(?: \+0x\w+)?$/;

export const GO: readonly Rule[] = [
  failure("go test failure", "fail", /^--- FAIL: (?<id>\S+)/, {
    details: [ASSERTED, LOGGED, /^expected\s*:/, /^actual\s*:/, /^Error Trace:/],
    detailsMayPrecede: true,
  }),
  failure("go test assertion whose title was cut off", ".go:", /^\S*_test\.go:\d+: .*, want /, { doubtful: true }),
  failure("go panic", ["panic", "fatal"], /^(?:panic: |fatal error: (?:all goroutines|concurrent map))/, {
    details: [OWN_FRAME],
  }),
  failure("go data race", "warn", /^WARNING: DATA RACE$/, { details: [OWN_FRAME] }),
  failure("go build, vet or golangci-lint diagnostic", ".go:", /^(?:vet: )?[^\s:]+\.go:\d+:\d+: \S/),
  failure("golangci-lint whole-line diagnostic", ".go:", /^[^\s:]+\.go:\d+: \S.* \((?:dupl|lll|gofmt|funlen|godox)\)$/),
  failure(
    "go module error",
    "go: ",
    /^go: (?!downloading|finding|found|warning|added|removed|upgraded|downgraded|creating|to add)/,
    { doubtful: true },
  ),
  failure("go import cycle", "cycle", /^imports \S+.*: import cycle not allowed/),
  failed("go test failed package", "fail", /^FAIL\s+\S+\s+(?:[\d.]+s|\[\w+ failed\])$/),
  minor(passed("go test cached package", "ok", /^ok\s+\S+\s+\(cached\)/)),
  passed("go test package", "ok", /^ok\s+\S+\s+[\d.]+s\b/),
  evenIfEmpty(minor(passed("go test pass", "pass", /^(?:PASS$|--- PASS: )/))),
  minor(failed("go test fail", "fail", /^FAIL$/)),
  passed("golangci-lint clean", "issue", /^0 issues\.$/),
  failed("golangci-lint issues", "issue", /^[1-9]\d* issues:$/),
];
