import { describe, expect, test } from "vitest";
import { gitSandbox } from "../../support/git-sandbox.ts";

const COLLEAGUE_PUSHES =
  "git clone -q ../remote.git ../other && cd ../other && echo theirs >> src/c.txt && git commit -qam Theirs && git push -q";

function withCommit() {
  const git = gitSandbox();
  git.edit("src/a.txt");
  git.run("git commit -am One");
  return git;
}

function withRivalBranches() {
  const git = gitSandbox();
  git.run("git checkout -b topic");
  git.edit("src/a.txt");
  git.run("git commit -am Topic", "git checkout main");
  git.edit("src/a.txt");
  git.run("git commit -am Main");
  return git;
}

describe("commits", () => {
  test("a commit gives branch, hash and subject", () => {
    const git = withCommit();
    const hash = git.unseen("git rev-parse --short HEAD");
    expect(git.state()).toMatchObject({
      branch: "main",
      commits: [{ hash, subject: "One", pushed: false }],
      changedSince: [],
    });
  });

  test.each([
    ["git add src/a.txt && git commit -m One", ["src/b.txt"]],
    ["git commit -m 'src/b.txt' src/a.txt", ["src/b.txt"]],
    ["cd src && git add b.txt && git commit -m One", ["src/a.txt"]],
    ["git -C src add . && git commit -m One", []],
    ["git add -A && git restore --staged src/b.txt && git commit -m One", ["src/b.txt"]],
    ["git add -A && git reset src/b.txt && git commit -m One", ["src/b.txt"]],
    ["git add src/*.txt && git commit -m One | tail -1", []],
    ["git commit -am One && echo more >> src/c.txt", ["src/c.txt"]],
    ["echo more >> src/c.txt && git commit -am One", []],
    ["git mv src/c.txt src/d.txt && git commit -m One", ["src/a.txt", "src/b.txt"]],
    ["git add missing && git commit -am One", ["src/a.txt", "src/b.txt"]],
    ["git commit -m One", ["src/a.txt", "src/b.txt"]],
    ["git commit -qam One && false", []],
    ["git checkout -- src/a.txt", ["src/b.txt"]],
    ["git checkout src/a.txt", ["src/b.txt"]],
    ["git restore src", []],
    ["git reset --hard", []],
    ["git stash", []],
    ["git stash push -m later src/b.txt", ["src/a.txt"]],
    ["git stash && git stash pop", ["src/a.txt", "src/b.txt"]],
    ["git commit -am One && git reset --soft HEAD~1", []],
  ])("after editing two files, `%s` leaves %j", (command, left) => {
    const git = gitSandbox();
    git.edit("src/a.txt", "src/b.txt");
    git.run(command);
    expect(git.changed()).toEqual(left);
  });

  test("a new file that someone else staged is committed too", () => {
    const git = gitSandbox();
    git.edit("src/a.txt", "src/b.txt", "plan.txt");
    git.unseen("git add plan.txt");
    git.run("git add src/a.txt && git commit -m One");
    expect(git.changed()).toEqual(["src/b.txt"]);
  });

  test("a commit that finds a clean tree leaves no edit uncommitted", () => {
    const git = gitSandbox();
    git.edit("src/a.txt");
    git.unseen("git commit -am One");
    git.run("git commit -m One");
    expect(git.changed()).toEqual([]);
  });

  test("a commit loses its hash to an amendment that can't be confirmed", () => {
    const git = withCommit();
    git.edit("src/b.txt");
    git.run("git commit -qa --amend --no-edit; echo done", "git push");
    expect(git.state().commits).toMatchObject([{ hash: undefined, subject: "One", pushed: true }]);
  });

  test("an edit after staging stays uncommitted", () => {
    const git = gitSandbox();
    git.edit("src/a.txt");
    git.run("git add -A");
    git.edit("src/a.txt");
    git.run("git commit -m One");
    expect(git.changed()).toEqual(["src/a.txt"]);
  });

  test("a new file that stayed out of a stash, and was then removed, doesn't come back with it", () => {
    const git = gitSandbox();
    git.edit("src/b.txt");
    git.run("echo 1 >> src/new.txt", "git stash");
    git.run("git add -A", "git reset --hard", "git stash pop");
    expect(git.changed()).toEqual(["src/b.txt"]);
  });

  test("a stash is reported until it is popped, and a cleaned file is gone", () => {
    const git = gitSandbox();
    git.edit("src/a.txt");
    git.run("git stash");
    git.edit("notes.txt");
    expect(git.stashed()).toEqual(["src/a.txt"]);
    git.run("git clean -fd", "git stash pop");
    expect([git.stashed(), git.changed()]).toEqual([[], ["src/a.txt"]]);
  });

  test.each([
    ["git stash", ["src/a.txt", "src/b.txt"], []],
    ["git stash -u", ["src/a.txt", "src/b.txt", "new.txt"], []],
    ["git add new.txt && git stash", ["src/a.txt", "src/b.txt", "new.txt"], []],
    ["git add src/a.txt && git stash --keep-index", ["src/b.txt"], ["src/a.txt"]],
    ["git add src/a.txt && git stash --staged", ["src/a.txt"], ["src/b.txt", "new.txt"]],
    ["yes | git stash -p", [], []],
  ])("`%s` is said to hold only what it is sure to", (command, stashed, changed) => {
    const git = gitSandbox();
    git.edit("src/a.txt", "src/b.txt");
    git.run("echo one > new.txt", command);
    expect([git.stashed(), git.changed()]).toEqual([stashed, changed]);
    expect(git.unseen("git stash show -u --name-only").split("\n")).toEqual(expect.arrayContaining(stashed));
    git.run("git stash pop");
    expect(git.changed().sort()).toEqual(["new.txt", "src/a.txt", "src/b.txt"]);
  });

  test.each(["git stash && git stash apply", "git add . && git stash --keep-index"])(
    "what was thrown away after `%s` may come back from the stash",
    (command) => {
      const git = gitSandbox();
      git.run("echo one >> src/a.txt", command, "git reset --hard");
      expect(git.state().thrownAway.size).toBe(1);
      git.run("git stash pop");
      expect([git.state().thrownAway.size, git.unseen("tail -1 src/a.txt")]).toEqual([0, "one"]);
    },
  );

  test.each(["git stash", "git stash -- src/a.txt", "git checkout -b other", "git checkout main"])(
    "a stopped merge is in progress after `%s` only if git has it so",
    (command) => {
      const git = withRivalBranches();
      git.run("git merge topic", "git add -A", command);
      expect(git.state().inProgress !== undefined).toBe(git.unseen("ls .git").includes("MERGE_HEAD"));
    },
  );

  test.each([
    ["git checkout -b other && git checkout main", "git commit --amend -m Two", "git push"],
    [
      "git push",
      "git commit --amend -m Again",
      "echo 2 >> src/b.txt && git commit -am Two",
      "git pull --rebase",
      "git push",
    ],
  ])("a commit that was replaced or dropped is not called pushed (%#)", (...commands) => {
    const git = withCommit();
    git.run(...commands);
    const pushed = git.commits().flatMap(([subject, isPushed]) => (isPushed ? [subject] : []));
    expect(pushed).toEqual(["Two"]);
  });

  test.each(["git stash -q && false", "git stash 2>&1 | tail -2"])(
    "a conflict outlasts the refused `%s`",
    (command) => {
      const git = withRivalBranches();
      git.run("git merge topic", command);
      expect([git.state().inProgress?.files, git.unseen("git status -s")]).toEqual([["src/a.txt"], "UU src/a.txt"]);
    },
  );

  test("to amend a merge leaves the commit before it on its branch", () => {
    const git = gitSandbox();
    git.unseen(COLLEAGUE_PUSHES);
    git.edit("src/a.txt");
    git.run("git commit -am One", "git fetch && git merge origin/main", "git commit --amend -m Merged", "git push");
    expect(git.state().commits).toMatchObject([
      { subject: "One", branch: "main" },
      { subject: "Merged", pushed: true },
    ]);
  });

  test.each([
    ["git push", "git push && git commit --amend -m Two && git push 2>&1 | tail -2"],
    ["git checkout -b topic && git commit --amend -m Two", "git push -q origin HEAD && git push"],
  ])("one push's report is not taken for another's in the line (%#)", (...commands) => {
    const git = withCommit();
    git.run(...commands);
    expect(git.commits().at(-1)).toEqual(["Two", undefined]);
  });

  test.each([
    `git commit -qam "$(cat <<'EOF'\nIt's done (at last)\n\nBody\nEOF\n)"`,
    "git commit -qa -F - <<'EOF'\nIt's done (at last)\n\nBody\nEOF",
  ])("a quiet commit takes its subject from the command and its hash from a later log", (command) => {
    const git = gitSandbox();
    git.edit("src/a.txt");
    git.run(command);
    expect(git.state().commits).toMatchObject([{ hash: undefined, subject: "It's done (at last)" }]);
    git.run("git log --oneline -3");
    expect(git.state().commits[0]?.hash).toBe(git.unseen("git rev-parse --short HEAD"));
  });

  test.each(["git commit -am One", "git commit -qam One", "git commit -am One && git push"])(
    "a hook that refuses `%s` leaves the work uncommitted",
    (command) => {
      const git = gitSandbox();
      git.unseen(
        "printf '#!/bin/sh\\necho 2 problems\\nexit 1' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit",
      );
      git.edit("src/a.txt");
      git.run(command);
      expect([git.commits(), git.changed(), git.state().lastPush]).toEqual([[], ["src/a.txt"], undefined]);
    },
  );

  test("an amend replaces, a revert adds and a reset leaves their fate open", () => {
    const git = withCommit();
    git.run("git commit --amend -m Better", "git revert --no-edit HEAD");
    expect(git.commits().map(([subject]) => subject)).toEqual(["Better", 'Revert "Better"']);
    git.run("git reset --hard origin/main");
    expect(git.state()).toMatchObject({
      commits: [{ pushed: undefined }, { pushed: undefined }],
      head: { subject: "Start" },
    });
  });
});

describe("pushes", () => {
  test.each([
    "git push",
    "git push -q",
    "git push origin HEAD",
    "git push origin main:release",
    "git push 2>&1 | tail -1",
    "git push && false",
    "git checkout -b topic && git push -u origin topic",
    "git branch -m trunk && git push origin trunk",
  ])("`%s` pushes the commit", (command) => {
    const git = withCommit();
    git.run(command);
    expect([git.commits(), git.state().lastPush?.ok]).toEqual([[["One", true]], true]);
  });

  test.each(["git push", "git status", "git status -sb", "git log --oneline --decorate"])(
    "`%s` reveals a push made out of sight",
    (command) => {
      const git = withCommit();
      git.unseen("git push");
      git.run(command);
      expect(git.commits()).toEqual([["One", true]]);
    },
  );

  test("the count of unpushed commits is git's own", () => {
    const git = withCommit();
    git.unseen("git push");
    git.run("git commit --allow-empty -m Two", "git status", "git push --dry-run");
    git.run("git commit --allow-empty -m Three");
    expect(git.state().ahead).toEqual({ upstream: "origin/main", count: 1, behind: 0, since: 1 });
    expect(git.commits().map(([, pushed]) => pushed)).toEqual([undefined, false, false]);
  });

  test("a pushed tag leaves it open whether the commit is pushed", () => {
    const git = withCommit();
    git.run("git tag v1 && git push origin v1");
    expect([git.commits(), git.state().lastPush]).toEqual([[["One", undefined]], undefined]);
  });

  test.each(["git commit -qam One && git push", "git commit -am One && git push 2>&1 | tail -9"])(
    "`%s` commits even though the push is rejected, and a rebase gets it through",
    (command) => {
      const git = gitSandbox();
      git.unseen(COLLEAGUE_PUSHES);
      git.edit("src/a.txt");
      git.run(command);
      expect([git.commits(), git.state().lastPush?.ok]).toEqual([[["One", false]], false]);
      git.run("git pull --rebase && git push");
      expect(git.state().commits).toMatchObject([{ hash: undefined, pushed: true }]);
    },
  );
});

describe("conflicts", () => {
  test.each([
    ["merge", "git commit --no-edit"],
    ["merge", "git merge --continue"],
    ["merge", "git merge --abort"],
    ["rebase", "git rebase --continue"],
    ["rebase", "git rebase --abort"],
    ["cherry-pick", "git cherry-pick --continue"],
  ])("a %s waits until `%s`", (operation, ending) => {
    const git = withRivalBranches();
    git.run(`git ${operation} topic`);
    expect(git.state().inProgress).toMatchObject({ operation, files: ["src/a.txt"] });
    git.edit("src/a.txt");
    git.run("git add src/a.txt", "git status");
    expect(git.state().inProgress).toMatchObject({ operation, files: [] });
    git.run(ending);
    expect(git.state()).toMatchObject({ inProgress: undefined, branch: "main", changedSince: [] });
  });

  test("a status reveals a merge begun out of sight", () => {
    const git = withRivalBranches();
    git.unseen("git merge topic");
    git.run("git status");
    expect(git.state().inProgress).toMatchObject({ operation: "merge", files: ["src/a.txt"] });
  });
});

describe("status and log", () => {
  test.each(["git status", "git status --short", "git status -sb && git diff && git log --oneline"])(
    "`%s` lists what the agent never touched too, and holds until git changes the files",
    (command) => {
      const git = gitSandbox();
      git.edit("src/a.txt", "src/b.txt", "docs/new.md");
      git.unseen("git commit -m Unseen src/b.txt; echo theirs >> src/c.txt");
      git.run(command);
      expect(git.state().status?.paths).toEqual(["src/a.txt", "src/c.txt", "docs/"]);
      expect(git.changed()).toEqual(["src/a.txt", "docs/new.md"]);
      git.run("git stash");
      expect(git.state().status).toBeUndefined();
    },
  );

  test.each([
    ["git status", true],
    ["git status --porcelain", true],
    ["git status src/b.txt", undefined],
    ["git status --short | grep b.txt; true", undefined],
  ])("`%s` proves a clean tree: %s", (command, clean) => {
    const git = gitSandbox();
    git.run(command);
    expect(git.state().status?.paths).toEqual(clean && []);
  });

  test.each([
    ["git log -1", "Unseen"],
    ["git show --stat", "Unseen"],
    ["git log --format='%h %s' | head -1", "Unseen"],
    ["git log --oneline origin/main", undefined],
    ["git log --oneline --reverse", undefined],
    ["git log --oneline -- src/a.txt", undefined],
  ])("`%s` shows the head to be %s", (command, subject) => {
    const git = gitSandbox();
    git.unseen("git commit --allow-empty -m Unseen");
    git.run(command);
    expect(git.state().head?.subject).toBe(subject);
  });

  test("a commit made out of sight puts the edits and the push state in doubt", () => {
    const git = withCommit();
    git.edit("src/b.txt");
    git.unseen("git commit -am Unseen && git push");
    git.run("git log --oneline");
    expect([git.commits(), git.changed()]).toEqual([[["One", undefined]], []]);
  });
});

describe("branches and checkouts", () => {
  test.each([
    ["git branch --show-current", "main"],
    ["git rev-parse --abbrev-ref HEAD", "main"],
    ["git branch", "main"],
    ["git switch -c topic", "topic"],
    ["git checkout -qb topic", "topic"],
    ["git checkout -b topic && git checkout -", "main"],
    ["git checkout topic || git checkout -b topic", "topic"],
    ["git checkout missing", undefined],
  ])("after `%s` the branch is %s", (command, branch) => {
    const git = gitSandbox();
    git.run(command);
    expect(git.state().branch).toBe(branch);
  });

  test("a detached head has no branch", () => {
    const git = withCommit();
    git.run("git checkout HEAD~1");
    expect(git.state()).toMatchObject({ branch: "HEAD", head: { subject: "Start" } });
  });

  test("work follows a worktree, whose commits can be pushed from the first checkout", () => {
    const git = gitSandbox();
    git.run("git worktree add ../topic -b topic");
    git.edit("../topic/src/a.txt");
    git.run("cd ../topic && git commit -am One");
    expect(git.state()).toMatchObject({ branch: "topic", changedSince: [] });
    git.run("git push origin topic");
    expect(git.commits()).toEqual([["One", true]]);
  });

  test.each([
    "git init -q ../try && cd ../try && git commit --allow-empty -m Try",
    "git clone -q . ../try && git -C ../try commit --allow-empty -m Try",
    "(cd $(mktemp -d -p ..) && git init -q && git commit --allow-empty -m Try)",
  ])("the experiment `%s` is not the work", (command) => {
    const git = withCommit();
    git.edit("src/b.txt");
    git.run(command);
    expect([git.commits(), git.changed()]).toEqual([[["One", false]], ["src/b.txt"]]);
  });
});
