import { describe, expect, it } from "vitest";
import { begin, packet, Talk, under } from "../support/talk.ts";

const MISSING = "a later look found no such file";
const files = (talk: Talk): string => under("Files changed", talk);
const readFails = (talk: Talk, error = "File does not exist."): Talk =>
  talk.tool("Read", { file_path: "/repo/src/a.ts" }, error, true);

describe("a file that was deleted", () => {
  const deleted = (): Talk => begin().read("/repo/src/a.ts").run("rm src/a.ts", "").run("./generate", "");

  it.each([
    ["git status --short", "M src/a.ts"],
    ["cd src && git status -s", " M ../b.ts\n?? a.ts"],
    ["git status", "On branch main\nChanges not staged for commit:\n\tmodified:   src/a.ts\n"],
    ["ls src", "a.ts\nb.ts"],
    ["cd src && ls", "b.ts  a.ts"],
    ["ls -la src/", "total 8\n-rw-r--r--@ 1 ann staff 70 12 Feb 16:53 a.ts"],
    ["ls -l src/a.ts 2>&1", "-rw-r--r-- 1 ann ann 70 Feb 12  2026 src/a.ts"],
    ["cat src/a.ts", "export {};"],
    ["rm -f src/a.ts && ./generate && cat src/a.ts", "export {};"],
  ])("is back where `%s` prints %j", (command, output) => {
    expect(files(deleted().run(command, output))).toContain("src/a.ts (deleted, and back since)");
  });

  it.each([
    ["git status --short", " D src/a.ts"],
    ["git status --short", "D  src/a.ts\n?? lib/a.ts"],
    ["git status", "On branch main\nChanges to be committed:\n\tdeleted:    src/a.ts\n"],
    ["ls lib", "a.ts"],
    ["ls src; ls lib", "a.ts"],
    ["ls src lib", "lib:\na.ts\n\nsrc:"],
    ["ls -R src", "src:\nold\n\nsrc/old:\na.ts"],
    ["docker exec app ls src", "a.ts"],
    ["ls src && rm src/a.ts", "a.ts"],
    ["docker exec app sh -c 'ls src'", "a.ts"],
    ["git -C src status --porcelain", "M a.ts\n D src/a.ts"],
    ["git status | head -4", "On branch main\nChanges to be committed:\n\tmodified:   src/a.ts\n"],
    ["git status -s && git clean -fdq", "?? src/a.ts"],
    ["git status -s; git stash -uq; git status -s", "?? src/a.ts"],
    ["ssh build git status -s; git status -s", "M src/a.ts"],
    ["ls src/a.ts 2>/dev/null || echo src/a.ts", "src/a.ts"],
    ["./list-stale && ls src", "a.ts\nb.ts"],
    ["ls src | sed s/.js/.ts/", "a.ts"],
    ["cd lib || cd /repo/src; ls", "a.ts"],
    ["rm -f src/a.ts; ./generate && cat src/a.ts; true", ""],
    ["cat src/a.ts; ./seed", "cat: src/a.ts: No such file or directory"],
    ["cat src/a.ts; echo done", "cat: src/a.ts: No such file or directory\ndone"],
    ["cat src/a.ts 2>/dev/null || echo gone", "gone"],
  ])("is not back where `%s` prints %j", (command, output) => {
    expect(files(deleted().run(command, output))).toContain("src/a.ts (deleted)");
  });

  it("may go again", () => {
    expect(files(readFails(deleted().read("/repo/src/a.ts")))).toContain("src/a.ts (deleted)");
  });

  it("is not back with its folder for a change that is only staged", () => {
    const status = "Changes to be committed:\n\tmodified:   src/a.ts\n\nChanges not staged for commit:";
    const talk = begin().edit("/repo/src/a.ts").run("git add src && rm -r src", "");
    talk.run("git status", `On branch main\n${status}\n\tdeleted:    src/a.ts\n`);
    expect(files(talk)).toContain("src (deleted)\nsrc/a.ts (deleted)");
  });

  it("is back as a folder once a file in it is read, in a later packet too", () => {
    const removed = () => begin().read("/repo/out/a.js").run("rm -r out && ./generate", "");
    expect(files(removed())).toContain("out (deleted)");
    for (const talk of [removed(), new Talk().user(packet(removed()))])
      expect(files(talk.run("cat out/web/b.js", "export {};"))).toContain("out (deleted, and back since)");
    expect(files(removed().read("/repo/out/b.js", "ENOENT: no such file or directory"))).toContain("out (deleted)");
    expect(files(removed().run("cat out/b.js 2>/dev/null; ./generate", ""))).toContain("out (deleted)");
  });

  it.each([
    [["rm -rf out && ./generate --into out/web"]],
    [["rm -rf out; cd tools && ./generate --into=../out"]],
    [["rm -rf out", "./generate out"]],
  ])("may be back after %j, until a look tells", (commands) => {
    const remade = () => commands.reduce((talk, command) => talk.run(command, ""), begin());
    for (const talk of [remade(), new Talk().user(packet(remade())).read("/repo/a.ts")])
      expect(files(talk)).toContain("out (deleted; perhaps created since)");
    for (const look of ["cat /repo/out", "cat /repo/out/a.js"])
      expect(files(remade().run(look, "export {};"))).toContain("out (deleted, and back since)");
  });

  it.each([
    "./generate out && rm -rf out",
    "rm -rf out && ./generate outer",
    "rm -rf out; pkill -f out",
    "rm -rf out && git add out && echo out",
  ])("stays deleted after `%s`", (command) => expect(files(begin().run(command, ""))).toContain("out (deleted)"));

  it("is back with its folder", () => {
    const talk = begin().edit("/repo/out/a.js").run("rm -r out && ./generate", "").run("ls out", "a.js");
    expect(files(talk)).toContain("out (deleted, and back since)");
  });
});

describe("a file that was edited", () => {
  const edited = (): Talk => begin().edit("/repo/src/a.ts");

  it.each([
    "<tool_use_error>File does not exist.</tool_use_error>",
    "Error: File not found: /repo/src/a.ts",
    "ENOENT: no such file or directory, access '/repo/src/a.ts'",
  ])("is missing where a read fails with %j", (error) => {
    expect(files(readFails(edited(), error))).toContain(`src/a.ts (edited; ${MISSING})`);
  });

  it.each([
    ["sed -n 1,40p src/a.ts", "sed: can't read src/a.ts: No such file or directory", true],
    ["head src/a.ts | cat", "head: cannot open 'src/a.ts' for reading: No such file or directory", false],
    ["cd src && rg total a.ts b.ts", "rg: a.ts: No such file or directory (os error 2)", true],
    ["git status -s", "D src/a.ts", false],
    ["ls src", "b.ts\nlib", false],
    ["cd src && ls | head -20", "b.ts  data.ts", false],
    ["ls -la /repo/src/", "total 8\ndrwxr-xr-x 2 ann ann 64 Feb 12 16:53 .", false],
    ["git status", "On branch main\nChanges not staged for commit:\n\tdeleted:    src/a.ts\n", false],
  ])("is missing where `%s` prints %j", (command, output, failed) => {
    expect(files(edited().run(command, output, failed))).toContain(`src/a.ts (edited; ${MISSING})`);
  });

  it.each([
    ["another error", readFails(edited(), "File content exceeds maximum allowed tokens")],
    ["a later read", readFails(edited()).read("/repo/src/a.ts")],
    ["a later listing", readFails(edited()).run("ls src", "a.ts")],
    ["a change of branch", readFails(edited()).run("git switch fix", "Switched to branch 'fix'")],
    ["a look in a container", edited().run("docker exec app sh -c 'git status -s'", " D src/a.ts")],
    ["a namesake's removal", edited().run("cd src && git status --porcelain", " D a.ts\n M src/a.ts")],
    ["a look and then a script", edited().run("ls src/a.ts; ./generate", "ls: src/a.ts: No such file or directory")],
    ["its removal from the index", edited().run("git status -s", "D  src/a.ts")],
    [
      "a look from a folder that the shell may have stayed in",
      edited().run("cd lib", "").run("cat src/a.ts", "cat: src/a.ts: No such file or directory", true),
    ],
  ])("is not missing after %s", (_what, talk) => {
    expect(files(talk)).toContain("src/a.ts (edited)");
  });

  it.each([
    ["ls lib", "b.ts"],
    ["ls src", "A.ts"],
    ["ls src", ""],
    ["ls src", "b.ts\n... +12 more"],
    ["ls src", "[output omitted]"],
    ["ls src | head -1", "0.ts"],
    ["ls src | grep b", "b.ts"],
    ["ls src/b*", "src/b.ts"],
    ["ls -d src", "src"],
    ["ls -I a.ts src", "b.ts"],
    ["ls -l src", "lrwxr-xr-x 1 ann ann 3 Feb 12 16:53 src -> lib"],
    ["ls -l src", "total 0\nlrwxr-xr-x 1 ann ann 3 Feb 12 16:53 a.ts -> b.ts"],
    ["ls src && ./generate", "b.ts"],
  ])("is not missing where `%s` prints %j", (command, output) => {
    expect(files(edited().run(command, output))).toContain("src/a.ts (edited)");
  });

  it("is missing under a hidden name only where the listing shows those", () => {
    const listed = (command: string): string => files(begin().edit("/repo/.npmrc").run(command, "src"));
    expect([listed("ls").includes(MISSING), listed("ls -A").includes(MISSING)]).toEqual([false, true]);
  });

  it("stays missing in a later packet, until it is found", () => {
    const resumed = (): Talk => new Talk().user(packet(readFails(edited()))).run("./seed", "");
    expect(files(resumed())).toContain(`src/a.ts (edited; ${MISSING})`);
    expect(files(resumed().read("/repo/src/a.ts"))).toContain("src/a.ts (edited)");
    expect(files(resumed().run("ls src", "a.ts"))).toContain("src/a.ts (edited)");
    expect(files(resumed().run("git switch -q fix", ""))).toContain("src/a.ts (edited)");
    expect(files(readFails(new Talk().user(packet(edited()))))).toContain(`src/a.ts (edited; ${MISSING})`);
  });
});

it("a new file that was missing stays uncommitted, since it may be staged or made again", () => {
  const talk = readFails(begin().run("touch src/a.ts && git add src", ""));
  expect(under("State of play", talk)).toContain("Uncommitted, as far as seen: src/a.ts.");
});

it("holds a long listing against a long patch in linear time", () => {
  const names = Array.from({ length: 20_000 }, (_, at) => `f${at}.ts`);
  const patch = ["*** Begin Patch", ...names.map((name) => `*** Delete File: ${name}`), "*** End Patch"].join("\n");
  const talk = begin().run(`git status -s; rm a.ts; apply_patch <<EOF\n${patch}\nEOF`, `?? ${names.join("\n?? ")}`);
  expect(files(talk)).not.toContain("back since");
});
