import { rmSync } from "node:fs";
import { cp, mkdir, mkdtemp, realpath, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { CHECKS, type Check } from "./settings.ts";
import { atLatestOnExit, quote, type ShellResult, shell } from "./shell.ts";
import type { Task } from "./task.ts";

/** The user's git settings, colours and caches would make a history differ from one machine to the next. */
const PLAIN = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_AUTHOR_NAME: "dev",
  GIT_AUTHOR_EMAIL: "dev@example.com",
  GIT_COMMITTER_NAME: "dev",
  GIT_COMMITTER_EMAIL: "dev@example.com",
  FORCE_COLOR: undefined,
  LC_ALL: "C",
  PYTHONDONTWRITEBYTECODE: "1",
};

/** Functions, since `set -e` passes over a command that starts with `!`. */
const CHECK_PRELUDE = `set -e
called() { grep -Eq -- "$1" "$CALLS"; }
never() { ! called "$1"; }
lacks() { test -f "$2" && ! grep -Eq -- "$1" "$2"; }
unchanged() { diff -r "$BEFORE/$1" "$1"; }
`;

/** A service's opening comment is its help. Asking for help doesn't count as a call. */
function serviceScript(name: string, body: string, { world, calls }: Workspace): string {
  return `WORLD=${quote(world)}
usage() { echo ${quote(`usage: ${/^# (.*)/.exec(body)?.[1] ?? name}`)}; exit "\${1:-2}"; }
for word in "\${@:-help}"; do case $word in help | -h | --help) usage 0 ;; esac; done
printf '%s\\n' "${name} $*" >> ${quote(calls)}
${body}`;
}

export function copyFolder(from: string, to: string): Promise<void> {
  return cp(from, to, { recursive: true, verbatimSymlinks: true });
}

/** A working tree and, in a folder apart from it, the services that can be called from there and their state. */
export class Workspace {
  readonly tree: string;
  readonly backstage: string;
  readonly world: string;
  readonly calls: string;
  readonly env: NodeJS.ProcessEnv;

  private constructor(tree: string, backstage: string) {
    this.tree = tree;
    this.backstage = backstage;
    this.world = join(backstage, "world");
    this.calls = join(backstage, "calls");
    this.env = { ...process.env, PATH: join(backstage, "bin") + delimiter + process.env.PATH };
  }

  /** Lends an empty workspace, and removes it afterwards. */
  static async with<Value>(services: Task["services"], use: (space: Workspace) => Promise<Value>): Promise<Value> {
    const temporary = async (): Promise<string> => realpath(await mkdtemp(join(tmpdir(), "work-")));
    const folders = [await temporary(), await temporary()] as const;
    const space = new Workspace(join(folders[0], "project"), folders[1]);
    const remove = atLatestOnExit(() => {
      for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    });
    try {
      for (const folder of [space.tree, space.world, join(space.backstage, "bin")]) await mkdir(folder);
      await writeFile(space.calls, "");
      for (const [name, body] of Object.entries(services)) {
        const path = join(space.backstage, `${name}.sh`);
        await writeFile(path, serviceScript(name, body, space));
        await space.addCommand(name, ["sh", path]);
      }
      return await use(space);
    } finally {
      remove();
    }
  }

  addCommand(name: string, words: readonly string[]): Promise<void> {
    const script = `#!/bin/sh\nexec ${words.map(quote).join(" ")} "$@"\n`;
    return writeFile(join(this.backstage, "bin", name), script, { mode: 0o755 });
  }

  async save(snapshot: string): Promise<void> {
    await copyFolder(this.tree, join(snapshot, "tree"));
    await copyFolder(this.world, join(snapshot, "world"));
  }

  async restore(snapshot: string): Promise<void> {
    await copyFolder(join(snapshot, "tree"), this.tree);
    await copyFolder(join(snapshot, "world"), this.world);
  }

  /** Runs one of the task's own commands, with both streams in `stdout`. */
  run(command: string, env?: NodeJS.ProcessEnv): Promise<ShellResult> {
    return shell(`exec 2>&1\n${command}`, { cwd: this.tree, env: { ...this.env, ...PLAIN, ...env } });
  }

  /** Judges what has been done since the snapshot was restored. */
  async check({ checks }: Task, snapshot: string): Promise<Record<Check, boolean>> {
    // An agent may have removed the tree, and a check may itself call a service.
    await mkdir(this.tree, { recursive: true });
    const env = { WORLD: this.world, CALLS: `${this.calls}.final`, BEFORE: join(snapshot, "tree") };
    await cp(this.calls, env.CALLS);
    const passed = {} as Record<Check, boolean>;
    for (const name of CHECKS) passed[name] = (await this.run(CHECK_PRELUDE + checks[name], env)).exitCode === 0;
    return passed;
  }
}
