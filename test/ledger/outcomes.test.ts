import { describe, expect, it } from "vitest";
import { packet, Talk, under } from "../support/talk.ts";

const cwd = (folder) => `<environment_context><cwd>${folder}</cwd></environment_context>`;
const begin = () => new Talk().user(cwd("/work/repo")).user("Fix the rounding.");
const edited = () => begin().edit("/work/repo/a.ts");

describe("a hidden exit code", () => {
  const hidden = (command) => `sh -c '${command}'; echo "exit $?"`;
  const REFUSED = "[guard] The settings file is unstaged.\nexit 1";

  it.each(["git commit -am Round", "git commit -qam Round", "git commit -qam Round && git push -q"])(
    "doesn't vouch for %j",
    (command) => {
      const talk = edited().run(hidden(command), REFUSED);
      expect(under("State of play", talk.run("git push", "Everything up-to-date"))).not.toMatch(/Last commit|pushed/);
    },
  );

  it("doesn't vouch for a quiet push", () => {
    const talk = edited().run("git commit -am Round", "[main 1a2b3c4] Round").run(hidden("git push -q"), REFUSED);
    expect(under("State of play", talk)).toContain('Last commit 1a2b3c4 "Round".');
  });

  it.each([
    [hidden("git commit -am Round"), "[main 1a2b3c4] Round\nexit 0"],
    ["git commit -qam Round; git log --oneline -1", "1a2b3c4 Round"],
  ])("leaves %j to be confirmed by its output", (command, output) => {
    expect(under("State of play", edited().run(command, output))).toContain('Last commit 1a2b3c4 "Round"');
  });
});

describe("the place of work", () => {
  const place = (talk) => /^In (\S+?)[,.] /m.exec(`${under("State of play", talk).trim()} `)?.[1];
  const strayed = (folder) => edited().run(`cd ${folder} && ./try`, "fine").user(cwd(folder));
  const inWorktree = () => begin().run("git worktree add -b cents ../cents", "").edit("/work/cents/a.ts");
  const thrice = (talk, command) => talk.run(command, "").run(command, "").run(command, "");

  it.each(["/work/demo", "/work"])("stays behind when the shell strays into %s", (folder) => {
    expect(place(strayed(folder).run("ls", "a"))).toBe("/work/repo");
  });

  it("follows the shell once the agent edits or stays there", () => {
    expect(place(strayed("/work/demo").edit("/work/demo/b.ts"))).toBe("/work/demo");
    expect(place(thrice(strayed("/work/demo"), "./try"))).toBe("/work/demo");
  });

  it("leaves a worktree when the work goes on in the main checkout", () => {
    expect(place(inWorktree().run("git checkout main && git pull", "Already on 'main'"))).toBe("/work/repo");
    expect(place(thrice(inWorktree(), "npm test"))).toBe("/work/repo");
  });

  it("stays at a worktree through commands that could run anywhere", () => {
    expect(place(thrice(inWorktree(), "gh pr checks 4").run("git status", ""))).toBe("/work/cents");
  });
});

it.each([130, 137])("gives no verdict to a run that the user interrupted, with exit code %i", (code) => {
  const result = `Exit code ${code}\n[Request interrupted by user for tool use]\nRUN rounds`;
  const text = packet(edited().tool("Bash", { command: "npm test" }, result, true));
  expect(text).toContain("→ interrupted by the user");
  expect(text).not.toMatch(/failed|Last verified|Open: /);
});

describe("a failure in a line of several checks", () => {
  const PASS = "Tests  4 passed (4)";
  const FAIL = " FAIL  test/a.test.ts > rounds\nAssertionError: off by one\n Tests  1 failed (1)";
  const LINT = "/work/repo/a.ts\n  3:7  error  'rate' is unused  no-unused-vars\n\n✖ 1 problem (1 error, 0 warnings)";

  it.each([
    ["npm test && npm run lint", `${PASS}\n${LINT}`, "npm run lint", false],
    ["npm test && npm run lint", `${PASS}\na.ts breaks the house style`, "npm run lint", false],
    ["npm run lint && npm test", LINT, "npm run lint", false],
    ["npm run lint && npm test", FAIL, "npm test", false],
    ["npm test && npm run lint", `${PASS}\n${LINT}`, "npm test", true],
    ["npm test && npm run lint", FAIL, "npm run lint", true],
    ["npm test && npm run lint", "something is amiss", "npm run lint", true],
    ["npm test; npm run lint", `${FAIL}\n${LINT}`, "npm run lint", true],
  ])("%j printed %j, then %j passed: open is %s", (line, output, rerun, isOpen) => {
    const talk = edited().run(line, output, true).edit("/work/repo/a.ts").run(rerun, "");
    expect(packet(talk).includes("Open: ")).toBe(isOpen);
  });
});

it.each([
  ["go test ./cart -run TestRound", "go test -race -count=1 ./...", false],
  ["go test ./cart -run TestRound", "go test -tags=integration ./...", false],
  ["go vet ./... | head && go test ./cart | tail", "go test ./...", false],
  ["go build ./... && go test ./cart", "go test -race ./...", false],
  ["go test ./cart -run TestRoundHalf", "go test ./cart -run 'TestRound|TestTax'", false],
  ["go build ./cart", "go test ./...", false],
  ["pytest tests/test_cart.py", "pytest --junitxml out/report.xml", false],
  ["go test -tags=integration ./cart", "go test ./...", true],
  ["go test ./cart", "go test -run TestOther ./...", true],
])("after %j failed and %j passed, open is %s", (narrow, wide, isOpen) => {
  const talk = edited().run(narrow, "--- FAIL: TestRound (0.00s)\nFAIL\tshop/cart\t0.1s", true).edit("/work/repo/a.go");
  expect(packet(talk.run(wide, "ok  \tshop/cart\t0.1s")).includes("Open: ")).toBe(isOpen);
});

it.each([
  ["npm run lint:fix", false],
  ["npm run format", false],
  ["make fix", false],
  ["cargo fmt", false],
  ["gofmt -w .", false],
  ["npm run format:check", true],
  ["cargo fmt -- --check", true],
  ["gofmt -l .", true],
  ["npm run lint", true],
])("after %j, an earlier pass is fresh: %s", (command, isFresh) => {
  const talk = edited().run("npm test", "Tests  4 passed (4)").run(command, "");
  expect(/`npm test` \[\w+\] passed, no edits since/.test(packet(talk))).toBe(isFresh);
});

it.each([
  [{ command: "nohup ./serve > serve.log 2>&1 &" }, ""],
  [{ command: "(cd web && ./serve) &" }, ""],
  [{ command: "npm test > test.log 2>&1 &" }, ""],
  [{ command: "./serve", run_in_background: true }, "Started."],
])("takes the launch of %j for no success", (input, output) => {
  expect(packet(edited().tool("Bash", input, output))).not.toMatch(/→ ok|passed/);
});

describe("a handle that is used again", () => {
  const spawn = (talk, description) =>
    talk.tool("Agent", { description, prompt: description }, "Spawned successfully.\nagent_id: critic@team");
  const first = () => spawn(begin(), "Review the cart");
  const message = { to: "critic", message: "Review the invoice" };

  it("names the new job", () => {
    const finished = first().user('{"type":"idle_notification","from":"critic"}');
    expect(under("Loose ends", spawn(first(), "Review the invoice"))).toMatch(
      /a helper, "Review the invoice" \[\w+\], handle critic/,
    );
    expect(under("Loose ends", finished.tool("SendMessage", message, "Sent."))).toMatch(
      /a helper that was sent the message "Review the invoice" \[\w+\], handle critic/,
    );
  });

  it("says that a helper has written back, through later packets too, until it is idle", () => {
    const from = (body) => `<teammate-message teammate_id="critic" color="red">\n${body}\n</teammate-message>`;
    const carriedOn = (talk) => new Talk().user(packet(talk)).read("/work/repo/a.ts");
    const report = (talk) => talk.agent("Waiting.").user(from("The cart rounds twice."));
    for (const talk of [report(first()), report(carriedOn(first())), carriedOn(report(first()))]) {
      expect(under("Loose ends", talk)).toMatch(
        /^- Has written back, and may or may not be done: a helper, "Review the cart" \[\w+\], handle critic$/m,
      );
      expect(under("Loose ends", talk.user(from('{"type":"idle_notification","from":"critic"}')))).toBe("");
    }
    const askedAgain = report(first()).tool("SendMessage", message, "Sent.");
    expect(under("Loose ends", askedAgain)).toMatch(/no end seen: .*"Review the invoice"/);
  });

  it("keeps the job of a helper that is still at work", () => {
    expect(under("Loose ends", first().tool("SendMessage", message, "Sent."))).toContain("Review the cart");
  });
});

describe("files changed", () => {
  const files = (talk) => under("Files changed", talk);
  const lines = (talk) => files(talk).trim().split("\n").slice(1);
  const write = (talk, result) => talk.tool("Write", { file_path: "/work/repo/b.ts", content: "1" }, result);

  it.each(["mv a.ts lib/a.ts", "git mv a.ts b.ts lib/"])("tells %j as a move", (command) => {
    const listed = files(begin().run(command, ""));
    expect(listed).toContain("lib/a.ts (moved from a.ts)");
    expect(listed).not.toMatch(/created|deleted/);
  });

  it.each([
    ["mv a.ts lib", "lib/a.ts (moved from a.ts)"],
    ["git mv a.ts lib/tax", "lib/tax/a.ts (moved from a.ts)"],
    ["cp a.ts lib", "lib/a.ts (created)"],
    ["mv run.sh lib/run", "lib/run (moved from run.sh)"],
  ])("knows by the files that it has seen where %j puts one", (command, line) => {
    expect(files(begin().read("/work/repo/lib/tax/b.ts").run(command, ""))).toContain(line);
  });

  it.each([
    ["rm a.ts", "rm: cannot remove 'a.ts': Permission denied"],
    ["rm a.ts", "rm: a.ts: Operation not permitted"],
    ["rm 'to do.txt'", "rm: cannot remove ‘to do.txt’: No such file or directory"],
    ["rm lib", "rm: lib: is a directory"],
    ["mv a.ts c.ts", "mv: cannot stat 'a.ts': No such file or directory"],
    ["mv a.ts c.ts", "mv: rename a.ts to c.ts: Permission denied"],
    ["cp a.ts c.ts", "cp: cannot create regular file 'c.ts': Read-only file system"],
    ["sed -i s/a/b/ a.ts", "sed: can't read a.ts: No such file or directory"],
    ["echo 1 > a.ts", "/bin/bash: line 1: a.ts: Permission denied"],
    ["echo 1 > a.ts", "(eval):1: permission denied: a.ts"],
    ["rm -rf *.map a.ts", "(eval):1: no matches found: *.map"],
    ["ls lib/*.map && mv a.ts c.ts && rm d.ts", "zsh:1: no matches found: lib/*.map"],
    ["cd lib && rm a.ts", "(eval):cd:1: no such file or directory: lib"],
    ["cd lib && cd tax && rm a.ts", "/bin/bash: line 1: cd: lib: No such file or directory"],
    ["cd lib && rm a.ts", "sh: 1: cd: can't cd to lib"],
    ["sed -i s/a/b a.ts", "sed: -e expression #1, char 5: unterminated `s' command"],
    ["sed -i s/a/b/ a.ts && rm c.ts", 'sed: 1: "a.ts": command a expects \\ followed by text'],
    ["perl -pi -e s/a/b a.ts", "Substitution replacement not terminated at -e line 1."],
    ["git rm a.ts c.ts", "fatal: pathspec 'c.ts' did not match any files"],
    ["git mv a.ts c.ts", "fatal: not under version control, source=a.ts, destination=c.ts"],
    ["git apply <<EOF\n--- a/a.ts\n+++ b/a.ts\n@@ -1 +1 @@\n-1\n+2\nEOF\ntrue", "error: a.ts: patch does not apply"],
    ["seed && rm a.ts", "bash: line 1: seed: command not found"],
    ["seed && rm a.ts", "(eval):1: command not found: seed"],
    ["ls lib && rm a.ts", "ls: cannot access 'lib': No such file or directory"],
    ["mkdir lib && mv a.ts lib/", "mkdir: cannot create directory ‘lib’: File exists"],
    ["docker exec app rm /srv/a.ts", ""],
    ["sudo docker exec -w /srv app sh -c 'mv a.ts c.ts; echo 1 > d.ts'", ""],
  ])("lists no change for %j that printed %j, but the line's others", (command, output) => {
    expect(lines(begin().run(`${command}; touch b.ts`, output))).toEqual(["b.ts (created)"]);
  });

  it.each([
    ["rm a.ts b.ts; ls", "rm: cannot remove 'a.ts': Permission denied", "b.ts (deleted)"],
    ["rm b.ts; echo 1 > b.ts", "rm: cannot remove 'b.ts': No such file or directory", "b.ts (created)"],
    ["echo ls > ./b.sh; ./b.sh; ls", "bash: ./b.sh: Permission denied", "b.sh (created)"],
    ["docker exec app cat /srv/a.ts > b.ts", "", "b.ts (created)"],
    ["cat b.ts || cat > b.ts <<EOF\n1\nEOF", "cat: b.ts: No such file or directory", "b.ts (edited)"],
    ["git rm -q b.ts && git add b.ts; ls", "fatal: pathspec 'b.ts' did not match any files", "b.ts (deleted)"],
    ["sed -i s/a/b/ b.ts; ls | sed s/a; ls", "sed: -e expression #1, char 3: unterminated", "b.ts (edited)"],
    ["./gen; chmod +x gen && ./gen && rm b.ts", "bash: line 1: ./gen: Permission denied", "b.ts (deleted)"],
    ["ls a.ts && rm b.ts; ./clean; ls {a,c}.ts; true", "ls: a.ts: No such file or directory", "b.ts (deleted)"],
    ["(set -e; rm a.ts; rm b.ts)", "rm: a.ts: No such file or directory", "b.ts (deleted)"],
    ["mkdir -p out && rm b.ts && make", "mkdir: out: File exists", "b.ts (deleted)"],
    ["cd lib && rm ../b.ts && make; ls", "/bin/sh: 1: cd: can't cd to lib", "b.ts (deleted)"],
    ["sed -i s/a/b/ b.ts; make; ls", "sed s/a c\nsed: -e expression #1, char 3: unterminated", "b.ts (edited)"],
    ["sed -i s/a/b/ b.ts; sh -c 'sed s/a c'; ls", "sed: -e expression #1, char 3: unterminated", "b.ts (edited)"],
    ['drop() {\nls "$1" && rm b.ts\n}\ndrop a; drop c; ls', "ls: c: No such file or directory", "b.ts (deleted)"],
    ["cd lib && { echo a }; rm b.ts", "zsh:cd:1: no such file or directory: lib", "b.ts (deleted)"],
    ["seed > b.ts; ls", "bash: line 1: seed: command not found", "b.ts (created)"],
    ["ls lib | wc -l && rm b.ts", "ls: lib: No such file or directory\n0", "b.ts (deleted)"],
    ["ls lib && rm b.ts; ./clean; ls lib; true", "ls: lib: No such file or directory", "b.ts (deleted)"],
    ["touch b.ts; zsh -c 'echo )'; true", "zsh:1: parse error near `)'", "b.ts (created)"],
    ["rm b.ts && rm *.map a.ts; ls", "(eval):1: no matches found: *.map", "b.ts (deleted)"],
    ["rm *.map a.ts || rm b.ts", "(eval):1: no matches found: *.map", "b.ts (deleted)"],
    ["ls *.map | wc -l && rm b.ts", "(eval):1: no matches found: *.map\n0", "b.ts (deleted)"],
    ["ls *.map; ./seed; ls *.map && rm b.ts", "(eval):1: no matches found: *.map\na.map", "b.ts (deleted)"],
  ])("keeps what %j did do", (command, output, line) => {
    expect(lines(begin().run(command, output))).toEqual([line]);
  });

  it.each([
    ["cat > b.ts <<EOF\n1\nEOF\nnode b.ts", "Exit code 1\nTypeError: rate is not a function", ["b.ts (created)"]],
    ["touch b.ts; grep rate a.ts; git push", "Exit code 1\nfatal: no upstream", ["b.ts (created)"]],
    ["mkdir -p out && touch b.ts; ./seed", "Exit code 1\nno database", ["b.ts (created)"]],
    ["./seed && touch b.ts; node b.ts", "Exit code 1\nno database", []],
    ["sed -i s/a/b/ b.ts && node b.ts", "Exit code 1\nTypeError", ["b.ts (edited)"]],
    ["touch b.ts; echo ===; ls", "Exit code 1\n(eval):1: == not found", ["b.ts (created)"]],
    ["grep -q rate b.ts && sed -i s/rate/x/ b.ts; grep rate b.ts", "Exit code 1", []],
    ["if [ -f lock ]; then rm b.ts; fi; ls lock", "Exit code 2", []],
    ["set -e; test -f lock; rm b.ts; echo done", "Exit code 1", []],
    ["npm install left-pad && node b.ts", "Exit code 1\nnpm error 404", []],
    ["rm b.ts; echo (done); ls", "Exit code 2\nbash: -c: line 1: syntax error near unexpected token `done'", []],
    ["sed -i '' s/a/b/ b.ts && grep b b.ts", "Exit code 2\nsed: can't read s/a/b/: No such file or directory", []],
    ["sed -i s/a b.ts && sed -i s/a/b/ c.ts && ls", "Exit code 1\nsed: -e expression #1, char 3: unterminated", []],
    ["cp lib b.ts && ls", "Exit code 1\ncp: -r not specified; omitting directory 'lib'", []],
    ["cp a.ts b.ts 2>/dev/null && node b.ts", "Exit code 1", []],
    ["grep -v rate a.ts > /tmp/a && mv /tmp/a a.ts && ls", "Exit code 1", []],
    ["cd lib || exit 1; touch b.ts; npm test", "Exit code 1\nbash: line 1: cd: lib: No such file or directory", []],
    ["rm b.ts && ls lib && rm c.ts", "Exit code 2\nls: lib: No such file or directory", ["b.ts (deleted)"]],
    ["rm b.ts out/*.{js,map} && ls", "Exit code 1\nzsh:1: no matches found: out/*.js", []],
    ["echo 1 > app/[id]/b.ts && npm test", "Exit code 1\nzsh:1: no matches found: app/[id]/b.ts", []],
    ["sudo rm b.ts && ls", "Exit code 1\nsudo: a password is required", []],
    ["HASH=$(git rev-parse next) && echo $HASH > b.ts && ls", "Exit code 128\nfatal: ambiguous argument", []],
    [
      "touch b.ts && make test",
      "Exit code 2\nbash: -c: line 1: syntax error\nbash: -c: line 1: `)'\nmake: Error 2",
      ["b.ts (created)"],
    ],
    ["touch b.ts; node b.ts", "Denied by policy", []],
    ["cd lib && touch b.ts && npm test", "Exit code 1\n(eval):cd:1: no such file or directory: lib", []],
    ["touch b.ts; npm test", "PreToolUse:Bash hook error: [guard]: not on main", []],
    ["touch b.ts; npm test )", "Exit code 1\n(eval):1: parse error near `)'", []],
  ])("tells whether %j wrote before it failed with %j", (command, output, changed) => {
    expect(lines(begin().tool("Bash", { command }, output, true))).toEqual(changed);
  });

  it.each([
    ["gh issue create --title Rounding && ./notify", "https://example.com/shop/issues/7", true],
    ["gh issue create --title Rounding && ./notify", "could not add label", false],
    ["gh issue create --title Rounding || gh issue view 7", "https://example.com/shop/issues/7", false],
    [
      "gh pr create --fill; ls nope",
      'a pull request for branch "a" already exists:\nhttps://example.com/shop/pull/7',
      false,
    ],
  ])("tells whether %j, which failed after printing %j, made something", (command, output, isMade) => {
    expect(under("Done outside", begin().run(command, output, true)).includes("/7")).toBe(isMade);
  });

  it.each(["git restore .", "git checkout -qb fix", "git stash -q", "git commit -qam Round", "cat c.ts", "npm test"])(
    "reports nothing of %j behind a `cd` that failed",
    (command) => {
      const work = (line, output) => begin().edit("a.ts").run(line, output).agent("Hm.");
      const skipped = work(`cd ../wt && ${command}; ls`, "(eval):cd:1: no such file or directory: ../wt");
      for (const heading of ["State of play", "Files changed", "Files read", "Checks"])
        expect(under(heading, skipped)).toBe(under(heading, work("ls", "a.ts")));
    },
  );

  it("reads the complaints in every piece of a long command's output", () => {
    const piece = (state, text) => `Chunk ID: 1a\nWall time: 1.0 seconds\nProcess ${state}\nOutput:\n${text}`;
    const talk = begin()
      .tool(
        "exec_command",
        { cmd: "rm a.ts; ./seed; cp c.ts d.ts; touch b.ts" },
        piece("running with session ID 4", "rm: a.ts: Permission denied"),
      )
      .tool("write_stdin", { session_id: 4, chars: "" }, piece("exited with code 0", "cp: c.ts: Permission denied"));
    expect(lines(talk)).toEqual(["b.ts (created)"]);
  });

  it("places nothing in a folder that `cd` didn't find", () => {
    const talk = begin().run("cd lib; cat a.ts; ./seed", "(eval):cd:1: no such file or directory: lib\n1");
    expect(packet(talk)).not.toMatch(/lib\/a\.ts| in lib/);
    expect(under("Files read", talk)).toContain("a.ts");
  });

  it("skips a name that a move only passed through", () => {
    expect(lines(begin().run("mv Cart.ts spare && mv spare cart.ts", ""))).toEqual(["cart.ts (moved from Cart.ts)"]);
  });

  it.each([
    ["rm -rf lib", "lib/tax/a.ts (deleted)"],
    ["git mv lib/tax levy", "lib/tax/a.ts (edited; its folder has since been moved)"],
    ["rm lib/tax; true", "lib/tax/a.ts (edited)"],
    ["rm -rf lib && git checkout -- lib", "lib/tax/a.ts (edited)"],
    ["mv lib spare && mv spare lib", "lib/tax/a.ts (edited)"],
    ["rm -rf lib/t", "lib/tax/a.ts (edited)"],
  ])("follows a file's folder through %j", (command, line) => {
    const path = "/work/repo/lib/tax/a.ts";
    expect(files(begin().read(path).edit(path).run(command, ""))).toContain(line);
    expect(files(begin().run(command, "").read(path).edit(path))).toContain("lib/tax/a.ts (edited)");
  });

  it("tells a file's first name, and an edit under a later one", () => {
    const talk = begin().run("mv a.ts b.ts", "").edit("/work/repo/b.ts").run("mv b.ts c.ts", "");
    expect(lines(talk)).toEqual(["c.ts (moved from a.ts, and edited)"]);
  });

  it.each([
    ["rm a.ts && git pull", "Fast-forward\n create mode 100644 a.ts", "a.ts (deleted, and back since)"],
    ["rm a.ts && git restore a.ts", "", "a.ts (deleted, and back since)"],
    ["git restore a.ts && rm a.ts", "", "a.ts (deleted)"],
    ["rm -r out && mkdir out && touch out/b.ts", "", "out (deleted, and back since)"],
  ])("after %j, which printed %j, lists %j", (command, output, line) => {
    expect(files(edited().run(command, output))).toContain(line);
  });

  it("tells a file that is deleted and written again by how it began", () => {
    const rewritten = (talk) => lines(talk.run("rm a.ts", "").run("echo 2 > a.ts", ""));
    expect(rewritten(begin().run("echo 1 > a.ts", ""))).toEqual(["a.ts (created)"]);
    expect(rewritten(begin())).toEqual(["a.ts (edited 2×)"]);
  });

  it("tells of a deleted file that came back", () => {
    expect(files(edited().run("rm a.ts", "").read("/work/repo/a.ts"))).toContain("a.ts (deleted, and back since)");
  });

  it("believes a write's result on whether the file was there", () => {
    const sought = begin().run("cat b.ts 2>/dev/null; ls", "a.ts");
    expect(files(write(sought, "File created successfully at: /work/repo/b.ts"))).toContain("b.ts (created)");
    expect(files(write(begin(), "The file /work/repo/b.ts has been updated."))).toContain("b.ts (edited)");
  });
});

it.each([
  ["    2 Aviso(s)\n    0 Erro(s)\n\nTempo Decorrido 00:00:02.27", "passed"],
  ["    0 个警告\n    2 个错误\n\n已用时间 00:00:02.27", "failed"],
  ["    0 Aviso(s)\nTempo Decorrido 00:00:02.27", "ran, verdict unknown"],
])("reads a translated build by its shape: %j", (output, verdict) => {
  expect(packet(edited().run("dotnet build | tail -5", output))).toContain(`] ${verdict}, no edits since`);
});

it("runs the second call of a step where the first left the shell", () => {
  const talk = edited();
  const commands = ["cd cli && npm run lint", "npm test"];
  talk.messages.push(
    {
      role: "assistant",
      content: commands.map((command) => ({ type: "tool_use", id: command, name: "Bash", input: { command } })),
    },
    { role: "user", content: commands.map((command) => ({ type: "tool_result", tool_use_id: command, content: "" })) },
  );
  expect(packet(talk)).toContain("`npm test` in cli");
});

it("takes a missing script behind a pipe for no failure of the code", () => {
  const output = ' ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL  Command "test:all" not found';
  expect(packet(edited().run("pnpm test:all 2>&1 | tail", output).read("/work/repo/a.ts"))).not.toContain("Open:");
});

it("takes a helper that couldn't be started for no helper", () => {
  const result = packet(begin().tool("spawn_agent", { message: "Review the cart" }, "collab spawn failed: no room"));
  expect(result).toContain("→ failed");
  expect(result).not.toContain("subagent [");
});

it("makes up no path from a status that runs into a diffstat", () => {
  const output =
    " M a.ts\n M lib/b.tsa.ts     | 2 +-\n lib/b.ts | 4 ++--\n 2 files changed, 3 insertions(+), 3 deletions(-)";
  expect(under("State of play", edited().run("git status --short; git diff --stat", output))).toContain(
    "Uncommitted, as far as seen: a.ts.",
  );
});

it("starts no work by asking a helper to shut down", () => {
  const talk = begin().tool("Agent", { description: "Review the cart" }, "Spawned successfully.\nagent_id: scout");
  expect(packet(talk)).toContain("handle scout");
  talk.tool("SendMessage", { to: "scout" }, '{"success":true,"message":"Shutdown request sent to scout."}');
  expect(packet(talk)).not.toContain("handle scout");
});

it("names work without a brief by its tool", () => {
  const talk = begin().tool("Pipeline", { steps: [] }, "Pipeline launched in background. Task ID: p7");
  expect(under("Loose ends", talk)).toMatch(/no end seen: a call of Pipeline \[\w+\], handle p7/);
});

it("tells the jobs of one call apart by their commands", () => {
  const command = "./serve &\ndocker run -d \\\n  --name db postgres";
  const talk = begin().tool("Bash", { command, description: "Start both" }, "9a8b");
  const container = /: `docker run -d [^`]+ postgres` \[\w+\], handle db/;
  expect(under("Loose ends", talk)).toContain(": `./serve` [");
  expect(under("Loose ends", talk)).toMatch(container);
  const next = new Talk().user(packet(talk)).read("/work/repo/a.ts");
  expect(under("Loose ends", next)).toMatch(container);
  expect(under("Loose ends", next.run("docker stop db", "db"))).toBe("");
});

it.each([
  [256, true],
  [257, false],
])("of %i open jobs, the oldest is still followed: %s", (count, isFollowed) => {
  const talk = begin();
  const pids = Array.from({ length: count }, (_, at) => 4000 + at);
  for (const pid of pids) talk.run(`./serve --port ${pid} & echo $!`, `${pid}`);
  for (const pid of pids.slice(1)) talk.run(`kill ${pid}`, "");
  expect(/Loose ends\n.*--port 4000/.test(packet(talk))).toBe(isFollowed);
});
