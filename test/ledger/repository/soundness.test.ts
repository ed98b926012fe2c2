import fc from "fast-check";
import { expect, test } from "vitest";
import { gitSandbox } from "../../support/git-sandbox.ts";

const COMMANDS = [
  ...["a", "b", "new"].flatMap((name) => [
    `echo N >> src/${name}.txt`,
    `echo N >> src/${name}.txt`,
    `git add src/${name}.txt`,
  ]),
  "git add -A",
  "git commit -m N",
  "git commit -am N",
  "git commit -qam N",
  "git commit -am N 2>&1 | tail -1",
  "git commit --amend -m N",
  "git push",
  "git push -q origin HEAD",
  "git push -uf origin HEAD",
  "git push origin main 2>&1 | tail -2",
  "git pull --rebase",
  "git checkout -b topic",
  "git checkout topic",
  "git checkout -q main",
  "git merge topic",
  "git rebase main",
  "git reset --soft HEAD~1",
  "git reset --hard HEAD~1",
  "git restore src/a.txt",
  "git checkout -- .",
  "git reset -q --hard",
  "git diff > ../saved",
  "git apply ../saved",
  "git stash",
  "git stash apply",
  "git stash pop",
  "git status",
  "git status -sb",
  "git log --oneline -3",
];
const line = fc.tuple(
  fc.array(fc.constantFrom(...COMMANDS), { minLength: 1, maxLength: 3 }),
  fc.constantFrom(" && ", " && ", "; "),
);
const seed = Number(process.env.SEED ?? 1);
const conversations = fc.sample(fc.array(line, { minLength: 12, maxLength: 12 }), {
  seed,
  numRuns: Number(process.env.RUNS ?? 12),
});

test.each(conversations.map((lines, index) => [index, lines] as const))(
  "git agrees with all that is claimed of conversation %i",
  (_, lines) => {
    const git = gitSandbox();
    let count = 0;
    let story = "";
    for (const [commands, joiner] of lines) {
      const command = commands.join(joiner).replace(/\bN\b/g, () => `text${++count}`);
      git.run(command);
      story += `\n${command}`;
      const { commits, branch, status: seen, head, movedBy, inProgress, thrownAway } = git.state();
      const [current, status = "", remote = ""] = git
        .unseen(
          "echo :$(git branch --show-current); echo @; git status --porcelain; echo @; git log --remotes --format=%s",
        )
        .split("@");
      const onRemote = remote.split("\n");
      for (const { subject, pushed } of commits) if (pushed === false) expect(onRemote, story).not.toContain(subject);
      const everPushed = git.unseen(
        "git log --format=%s $(git reflog --format=%H origin/main; git reflog --format=%H origin/topic 2>/dev/null)",
      );
      for (const { subject, pushed } of commits)
        if (pushed && subject) expect(everPushed.split("\n"), story).toContain(subject);
      for (const path of git.changed()) expect(status, story).toContain(path);
      for (const [{ path, added }, discard] of thrownAway)
        if (discard === "sure") expect(git.unseen(`cat ${path}`).split("\n"), story).not.toContain(added);
      if (branch && !inProgress) expect(current?.trim(), story).toBe(`:${branch}`);
      if (seen?.editedSince.size === 0) expect(seen.paths.length === 0, story).toBe(status.trim() === "");
      if (head?.hash && !movedBy && !inProgress) expect(git.unseen("git rev-parse HEAD"), story).toContain(head.hash);
    }
  },
);
