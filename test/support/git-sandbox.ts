import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { RepositoryTracker } from "../../src/ledger/repository/repository.ts";
import { relativeTo } from "../../src/ledger/shell/paths.ts";
import { readShell } from "../../src/ledger/shell/read-shell.ts";

export function flatState(tracker) {
  const { checkout, ...rest } = tracker.state();
  return { ...checkout, ...rest };
}

/** A real repository with a remote beside it, and a tracker that sees only what an agent's log would hold. */
export function gitSandbox() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "ledger-git-")));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const directory = join(home, "shop");
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    LC_ALL: "C",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_EDITOR: "true",
    ...Object.fromEntries(
      ["AUTHOR", "COMMITTER"].flatMap((role) => [
        [`GIT_${role}_NAME`, "test"],
        [`GIT_${role}_EMAIL`, "test@example.invalid"],
      ]),
    ),
  };
  const execute = (command: string, cwd = directory) => {
    const { stdout, stderr, status } = spawnSync("bash", ["-c", command], { cwd, env, encoding: "utf8" });
    return { output: (stdout + stderr).trim(), failed: status !== 0 };
  };
  const setup = execute(
    `git init -q --bare -b main remote.git && git init -q -b main shop && cd shop && mkdir src &&
     for name in a b c; do echo start > src/$name.txt; done && git add . && git commit -qm Start &&
     git remote add origin ../remote.git && git push -qu origin main && git config pull.rebase false`,
    home,
  );
  if (setup.failed) throw new Error(setup.output);

  const tracker = new RepositoryTracker();
  tracker.noteLocation(directory);
  let edits = 0;
  return {
    directory,
    /** Runs a command that the tracker doesn't get to see. */
    unseen: (command: string) => execute(command).output,
    run(...commands: string[]) {
      for (const command of commands) {
        const result = execute(command);
        const effects = readShell(command);
        const writes = effects
          .filter(({ type }) => type === "write")
          .map(({ path, change, words }) => ({ path: join(directory, path), change, added: words[1] }));
        tracker.noteRun({ effects, writes, ...result }, { command });
      }
    },
    edit(...paths: string[]) {
      for (const path of paths) {
        mkdirSync(dirname(join(directory, path)), { recursive: true });
        appendFileSync(join(directory, path), `edit ${++edits}\n`);
        tracker.noteEdit(join(directory, path));
      }
    },
    state: () => flatState(tracker),
    changed: () => tracker.state().changedSince.map((path) => relativeTo(directory, path)),
    stashed: () => flatState(tracker).stashes.flatMap(({ paths }) => paths.map((path) => relativeTo(directory, path))),
    commits: () => tracker.state().commits.map(({ subject, pushed }) => [subject, pushed]),
  };
}
