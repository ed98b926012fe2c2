import { describe, expect, test } from "vitest";
import { RepositoryTracker } from "../../../src/ledger/repository/repository.ts";
import { readShell } from "../../../src/ledger/shell/read-shell.ts";
import { flatState } from "../../support/git-sandbox.ts";

type Entry = string | readonly [command: string, output?: string, failed?: boolean];

/** A string is an edit, and a tuple a run. */
function track(entries: readonly Entry[], directory: string | null = "/home/dev/shop") {
  const tracker = new RepositoryTracker();
  if (directory) tracker.noteLocation(directory);
  for (const [index, entry] of entries.entries()) {
    if (typeof entry === "string") tracker.noteEdit(entry);
    else {
      const [command, output = "", failed = false] = entry;
      tracker.noteRun({ effects: readShell(command), output, failed }, index);
    }
  }
  return Object.assign(tracker, { flat: () => flatState(tracker) });
}

const COMMIT: Entry = ["git commit -am One", "[topic 1a2b3c4] One"];
const URL = "https://github.com/example/shop/pull/7";
const OPEN: Entry = ["gh pr create --fill", `${URL}\n`];

describe("pull requests", () => {
  test("opening one shows that the commit is pushed", () => {
    expect(track([COMMIT, OPEN]).flat()).toMatchObject({
      commits: [{ pushed: true }],
      pullRequest: { number: 7, state: "opened" },
    });
  });

  test("with --head, gh neither checks nor pushes", () => {
    expect(track([COMMIT, ["gh pr create --head topic", URL]]).flat().commits[0]?.pushed).toBeUndefined();
  });

  test.each([
    [["gh pr merge --squash"], "merged"],
    [[`gh pr merge ${URL}`], "merged"],
    [["gh pr merge 7 --auto"], "opened"],
    [["gh pr merge 7 | cat", "X Pull request #7 is not mergeable"], "opened"],
    [["gh pr merge 7 && echo done", "", true], "opened"],
    [["gh pr close 7"], "closed"],
    [["gh pr view 7 --json state", '{"state":"MERGED"}'], "merged"],
  ] as const)("after %j it is %s", (run, state) => {
    expect(track([COMMIT, OPEN, run]).flat().pullRequest).toMatchObject({ number: 7, state });
  });

  test("one that already existed was not opened here", () => {
    const refusal = `a pull request for branch "topic" into branch "main" already exists:\n${URL}`;
    expect(track([["gh pr create", refusal, true]]).flat().pullRequest).toBeUndefined();
  });

  test("a merge request counts too", () => {
    const state = track([["glab mr create -f", " https://gitlab.example/shop/-/merge_requests/3"]]).flat();
    expect(state.pullRequest).toMatchObject({ number: 3 });
  });
});

describe("places", () => {
  test("a log's branch counts when it changes, not when it is repeated", () => {
    const tracker = track([]);
    tracker.noteLocation(undefined, "main");
    const command = "git switch -c topic";
    tracker.noteRun({ effects: readShell(command), output: "", failed: false }, 0);
    tracker.noteLocation(undefined, "main");
    expect(tracker.flat().branch).toBe("topic");
  });

  test("files outside the repository are no changes to it", () => {
    const edits = ["/tmp/try.py", "/home/dev/.agent/plan.md", "/home/dev/shop/.git/config", "/home/dev/shop/a.ts"];
    for (const directory of ["/home/dev/shop", null])
      expect(track(edits, directory).flat().changedSince).toEqual([edits[3]]);
  });

  test("without a known directory, relative pathspecs still match", () => {
    const state = track(["/srv/shop/a.ts", "/srv/shop/b.ts", ["git add a.ts && git commit -qm One"]], null).flat();
    expect(state.changedSince).toEqual(["/srv/shop/b.ts"]);
  });

  test("Windows paths match however they are spelled", () => {
    const state = track(
      ["c:\\shop\\src\\a.cs", "C:/shop/b.cs", ["git add src\\a.cs; git commit -qm One"]],
      "C:\\shop",
    ).flat();
    expect(state.changedSince).toEqual(["C:/shop/b.cs"]);
  });

  test("looking at another repository doesn't move the work there, and committing does", () => {
    const look: Entry = ["git -C ../api status", "On branch main\nnothing to commit, working tree clean"];
    expect(track([COMMIT, "a.ts", look]).flat()).toMatchObject({
      branch: "topic",
      changedSince: ["/home/dev/shop/a.ts"],
    });
    const moved = track([COMMIT, ["cd ~/api && git commit -am Two", "[main 5d6e7f8] Two"]]).flat();
    expect(moved).toMatchObject({
      root: "/home/dev/api",
      head: { subject: "Two" },
      others: [{ root: "/home/dev/shop" }],
    });
  });

  test("a conversation that starts in a subfolder finds the root above it", () => {
    const state = track(["a.ts", ["cd .. && git commit -am One", "[main 1a2b3c4] One"]], "/srv/shop/web").flat();
    expect(state).toMatchObject({ root: "/srv/shop", changedSince: [] });
  });

  test("a worktree made out of sight shares its commits, and keeps its own edits", () => {
    const inWorktree: Entry = ["cd .worktrees/fix && git commit -am Two", "[fix 5d6e7f8] Two"];
    const state = track([COMMIT, "a.ts", inWorktree, ".worktrees/fix/b.ts"]).flat();
    expect(state).toMatchObject({ branch: "fix", changedSince: ["/home/dev/shop/.worktrees/fix/b.ts"] });
    expect(state.commits.map(({ branch }) => branch)).toEqual(["topic", "fix"]);
  });

  test("a folder of repositories is not taken for one", () => {
    const state = track([
      ["git status", "fatal: not a git repository (or any of the parent directories): .git", true],
      ["cd web && git commit -am One", "[main 1a2b3c4] One"],
      ["cd api && git push", "Everything up-to-date"],
      "web/a.ts",
    ]).flat();
    expect(state).toMatchObject({ root: "/home/dev/shop/web", commits: [{ pushed: false }] });
  });
});

describe("doubt", () => {
  test.each([
    [["git add . && git push", "Command timed out", true]],
    [["git push", "Command timed out", true]],
    [["./release.sh", "To example.com:shop.git\n   1a2b3c4..5d6e7f8  topic -> topic"]],
    [["git push", "Schwerwiegend: Konnte nicht vom Remote-Repository lesen."]],
    [["git push -q", "Killed"]],
    [["git push -q && echo done", "致命错误：无法访问"]],
    [["git push 2>&1 | tail -3", "致命错误：无法访问"]],
    [["npm publish"]],
    [["jj git push"]],
  ] as const)("after %j a commit is no longer called unpushed", (run) => {
    expect(track([COMMIT, run]).flat().commits[0]?.pushed).toBeUndefined();
  });

  test.each([
    [["git push"]],
    [["git push -q", "remote: Create a pull request"]],
    [["git push -q && echo done", "done"]],
  ] as const)("%j leaves none that the commit is pushed", (run) => {
    expect(track([COMMIT, run]).flat().commits[0]?.pushed).toBe(true);
  });

  test("a commit whose piped output shows no sign of it is not reported", () => {
    expect(track([["git commit -am One 2>&1 | tail -1", "2 problems"]]).flat().commits).toEqual([]);
  });

  test("a log takes back a quiet commit that never happened", () => {
    const state = track([
      COMMIT,
      "a.ts",
      ["git commit -qam Two; git log --oneline -1", "2 problems\n1a2b3c4 One"],
    ]).flat();
    expect(state).toMatchObject({ commits: [{ subject: "One" }], head: { hash: "1a2b3c4" } });
  });

  test("a fetch's report is no push", () => {
    const fetched = "From example.com:shop\n   1a2b3c4..5d6e7f8  topic -> origin/topic";
    expect(track([COMMIT, ["./update.sh", fetched]]).flat().commits[0]?.pushed).toBe(false);
  });

  test("a cleared output is no clean status", () => {
    expect(track(["a.ts", ["git status -s", "[Old tool result content cleared]"]]).flat().changedSince).toHaveLength(1);
  });

  test("tidying up is no change, and deleting a file is", () => {
    const state = track(["try.ts", ["rm try.ts; rm -rf dist; rm old.ts"]]).flat();
    expect(state.changedSince).toEqual(["/home/dev/shop/old.ts"]);
  });
});

test.each([
  ['echo "--- stashes ---"', " M a.ts\n M b.ts--- stashes ---", "b.ts"],
  ["echo == log", " M a.ts\n M b.ts== log", "b.ts"],
  ["echo status", " M a.ts\n M bin/status\nstatus", "bin/status"],
])("a status keeps its last path apart from `%s`", (echo, output, last) => {
  expect(track([[`git status --short && ${echo}`, output]]).flat().status.paths).toEqual(["a.ts", last]);
});
