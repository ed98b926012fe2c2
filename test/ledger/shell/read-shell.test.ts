import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CHECK_TOOLS, TASK_WORDS } from "../../../src/ledger/shell/checks.ts";
import type { ShellEffect } from "../../../src/ledger/shell/effect.ts";
import { OUTSIDE_COMMANDS } from "../../../src/ledger/shell/outside.ts";
import { readShell } from "../../../src/ledger/shell/read-shell.ts";

function describeEffect(effect: ShellEffect): string {
  switch (effect.type) {
    case "cd":
      return `cd ${effect.directory}`;
    case "read":
      return `read ${effect.path}${effect.lines ? ` ${effect.lines.first}-${effect.lines.last}` : ""}`;
    case "write":
      return `${effect.change} ${effect.path}`;
    case "check":
      return effect.piped ? `${effect.category} piped` : effect.category;
    case "git":
      return `git ${effect.verb}`;
    case "outside":
      return effect.label;
    default:
      return effect.type;
  }
}

function table(rows: Record<string, string>): void {
  test.each(Object.entries(rows))("%j: %s", (command, effects) => {
    expect(readShell(command).map(describeEffect).join(", ")).toBe(effects);
  });
}

describe("syntax", () => {
  table({
    "": "",
    "cd web &&\n  cat a || cat b; cat c & cat d": "cd web, read a, read b, read c, read d",
    "cat 'a b' \"c d\" e\\ f \\\n g # rm h": "read a b, read c d, read e f, read g",
    "echo 'rm a; git push' \"x > y\"": "inspect",
    "cat > a <<'EOF' && cat b\nrm c\nEOF\ncat d": "created a, read b, read d",
    "python3 - <<-PY\n\trm = 1 > 0\n\tPY\ncat a": "other, read a",
    "(cd web && cat a); cat b": "read web/a, read b",
    "pushd web; cat a; popd; cat b": "read web/a, read b",
    "cd web; cat a; cd -; cat b": "read web/a, read b",
    "cd $(mktemp -d) && touch a /srv/b": "other, created /srv/b",
    'cd "$(git rev-parse --show-toplevel)" && cat a': "read a",
    "D=src; cat $D/a": "read src/a",
    'for f in a b; do rm "$f"; pytest; done': "other, test",
    "if [[ a > b ]]; then make; fi": "inspect, build",
    "echo $((1 << 2))\ncat a": "inspect, read a",
    "((n > 1)) && cat a": "read a",
    "URL=$(gh pr create -t $(cat a))": "PR opened",
    "diff <(cat a) <(cat b)": "inspect",
    "bash -lc 'cd web && cat a'": "read web/a",
    "bash <<EOF\ngit push\nEOF": "git push",
    'powershell.exe -Command "Get-Content src\\a.cs"': "read src\\a.cs",
    "cat 'unclosed": "read unclosed",
  });

  test("spans cover the simple command alone, inside another shell too", () => {
    const command = "cd web && CI=1 npm test 2>&1 | tail -5; sh -c 'cat a; cat > b' ; cat > c <<EOF\nbody\nEOF";
    const texts = readShell(command).map(({ span }) => command.slice(span.start, span.end));
    expect(texts).toEqual(["cd web", "CI=1 npm test 2>&1", "cat a", "cat > b", "cat > c <<EOF"]);
  });

  test.each([
    ...[
      "A=1 B='x y'",
      "sudo -u app",
      "env -u A B=1",
      "time",
      "nice -n 5",
      "timeout -k 1 60",
      "nohup",
      "npx -y",
      "bunx",
      "uvx",
    ],
    ...["uv run --with x", "poetry run", "bundle exec", "pnpm exec", "npm exec --", "conda run -n x", "direnv exec ."],
    ...["mise exec node@20 --", "nix develop . -c", "docker exec -it app", "xvfb-run -a", "timeout 5 env A=1 uv run"],
  ])("%s is taken off", (wrapper) => {
    expect(readShell(`${wrapper} jest -t cart`)).toMatchObject([{ type: "check", words: ["jest", "-t", "cart"] }]);
  });

  test("any text gives spans within it", () => {
    const piece = fc.constantFrom(
      ..."()'\"`\\$<>|&;#\n {}".split(""),
      "cat a",
      "<<E",
      "E",
      "bash -c ",
      "$(",
      "cd ",
      "2>",
    );
    const property = fc.property(fc.array(piece, { maxLength: 30, size: "max" }), (pieces) => {
      const command = pieces.join("");
      return readShell(command).every(
        ({ span }) => span.start >= 0 && span.start < span.end && span.end <= command.length,
      );
    });
    fc.assert(property, { seed: 1, numRuns: 5000 });
  });

  test.each(["(", "$(", "a|", "cat<<a ", "sudo ", "bash -c ", "cd a;", '"', "a "])(
    "%j repeated overflows no stack",
    (piece) => {
      expect(readShell(piece.repeat(130_000))).toBeInstanceOf(Array);
    },
  );
});

describe("reads", () => {
  table({
    "cat -n a 'app/[id].tsx' *.md": "read a, read app/[id].tsx",
    "head a; head -n 5 b; head -7 c; head -c 9 d": "read a 1-10, read b 1-5, read c 1-7, read d",
    "tail -n 20 a; less b; more c": "read a, read b, read c",
    "sed -n '10,40p;50p;60,+2p' a": "read a 10-40, read a 50-50, read a 60-62",
    "nl -ba a | sed -n 3,9p": "read a 3-9",
    "head -50 a | tail -10": "read a 41-50",
    "awk 'NR>=3 && NR<=9' a": "read a 3-9",
    "bat -r 3:9 a": "read a 3-9",
    "Get-Content a -TotalCount 5": "read a 1-5",
    "gc a | Select-Object -Skip 10 -First 5": "read a 11-15",
    "cat a | grep x": "inspect",
    "sed -n '/x/,/y/p' a": "inspect",
  });
});

describe("writes", () => {
  table({
    "echo x > a; echo y >>b; ls &> c": "created a, edited b, created c",
    "ls >/dev/null 2>&1; ls 2> errors; ls >&2": "inspect, inspect, inspect",
    "echo x > $OUT; rm *.log": "other, other",
    "cat a > b": "created b",
    "pytest | tee -a log": "test piped, edited log",
    "sed -i s/x/y/ a b": "edited a, edited b",
    "sed -i '' -e s/x/y/ -e s/y/z/ a": "edited a",
    "sed -Ei.bak s/x/y/ a": "edited a",
    "perl -0pi -e s/x/y/ a": "edited a",
    "rm -rf -- a -b; unlink c; touch d": "deleted a, deleted -b, deleted c, created d",
    "mv a b; cp a b lib; cp src/a .": "deleted a, created b, created lib/a, created lib/b, created ./a",
    "git -C web mv a b": "git mv, deleted web/a, created web/b",
    "git rm a; git rm --cached b": "git rm, deleted a, git rm",
    "apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: a\n*** End Patch\nEOF": "edited a",
    "cat <<EOF | git apply\n--- a/a\n+++ b/a\nEOF": "inspect, git apply, edited a",
    "Set-Content a -Value x; Add-Content b x; Remove-Item c": "created a, edited b, deleted c",
    "rg -l x | xargs sed -i s/x/y/": "inspect, other",
    "find . -delete; find . -exec grep x {} +": "other, inspect",
  });
});

describe("checks", () => {
  table(Object.fromEntries(CHECK_TOOLS));
  table(Object.fromEntries([...TASK_WORDS].map(([word, category]) => [`just ${word}`, category])));
  table({
    "npm test; pnpm -F web lint; yarn workspace web build; bun run check-types": "test, lint, build, types",
    "make; make -j 4 clean test; mise run test:ci; task lint; rake": "build, test, test, lint, test",
    "./gradlew :app:testDebugUnitTest; mvn -pl core clean install": "test, build",
    "python3.12 -m pytest; php artisan test; vendor/bin/phpunit; pnpm tsc": "test, test, test, types",
    "node --test; cargo +nightly clippy; bash -n a.sh": "test, lint, lint",
    "./scripts/run-tests.sh; python check_links.py; bin/lint": "test, lint, lint",
    "npm ci; npm run dev; npm run test:watch; python app.py; npm i -g jest": "other, other, other, other, other",
    "pytest --collect-only -q; jest --listTests; cargo test -- --list": "other, other, other",
    "pytest --help; tsc --version; test -f a": "inspect, inspect, inspect",
    "go test 2>&1 | grep FAIL | head": "test piped",
    "(go vet && go test) | tail": "lint piped, test piped",
    "set -o pipefail; go test | tail": "inspect, test",
  });

  const keyOf = (command: string) => readShell(command).find((effect) => effect.type === "check")?.key;

  test.each([
    ["go test ./...", "CGO_ENABLED=0 go test -v -count=1 ./... 2>&1 | tail"],
    ["npm test", "npm run --silent test > log"],
    ["pytest a.py", "uv run python -m pytest -q a.py --tb=short"],
    ["npx vitest run a", "pnpm vitest a --reporter=dot"],
    ["gofmt -w a.go", "gofmt -w b.go c.go"],
  ])("%s and %s are one check", (one, other) => {
    expect(keyOf(one)).toBeDefined();
    expect(keyOf(one)).toBe(keyOf(other));
  });

  test.each([
    ["pytest a.py", "pytest b.py"],
    ["go test -run A", "go test"],
  ])("%s and %s are two", (one, other) => {
    expect(keyOf(one)).not.toBe(keyOf(other));
  });
});

describe("git", () => {
  table({
    "git -c a=b --no-pager commit -n; git stash; git branch -D a; git tag v1":
      "git commit, git stash, git branch, git tag",
    "git log; git branch -a; git stash list; git tag -l 'v*'; git config a":
      "inspect, inspect, inspect, inspect, inspect",
    "git push -n; git commit --dry-run; git worktree list": "inspect, inspect, inspect",
  });
});

describe("outside effects", () => {
  table(Object.fromEntries(OUTSIDE_COMMANDS));
  table({
    "gh -R a/b pr create; kubectl -n web apply -f a": "PR opened, cluster changed",
    "gh pr view 1; gh api a/b; gh api -X GET a -f q=1": "inspect, inspect, inspect",
    "gh api a/comments -f body=x; gh api -X DELETE a": "comment posted, API DELETE sent",
    "gh api graphql -f query='{ a }'; gh api graphql -f query='mutation { a }'": "inspect, API mutation sent",
    "curl -d x https://user:secret@example.com/a": "POST sent to example.com",
    "curl -XPUT https://example.com:8443": "PUT sent to example.com:8443",
    "curl https://example.com; curl -d x http://localhost:3000; curl -d x $URL": "other, other, other",
    "npm publish --dry-run; gh pr create --help; terraform plan": "other, inspect, inspect",
    "bundle exec cap production deploy; cap staging deploy:check; npx cap sync": "deploy run, other, other",
    "make deploy; ./deploy.sh; vercel --prod": "deploy run, deploy run, deploy run",
  });
});

test("of a huge command, both ends are read", () => {
  const effects = readShell(`cat first.ts; ${"ls a; ".repeat(50_000)}npm test`);
  expect([effects.length, effects[0]?.type, effects.at(-1)?.type]).toEqual([256, "read", "check"]);
});
