import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, symlinkSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { installedPackage } from "../../support/packed.ts";
import { write } from "../support.ts";

const LONGEST_RUN_MS = 150_000;

/** An empty home and an empty repository, in which programs run with no variable but those given. */
export function createSandbox(variables: Record<string, string> = {}) {
  if (Object.keys(networkInterfaces()).join() !== "lo") {
    throw new Error("Real hosts call their makers' servers, so they run only through `npm run test:hosts`");
  }
  const root = realpathSync(mkdtempSync(join(process.env.CONTEXT_LEDGER_TEST_FOLDER ?? tmpdir(), "host-")));
  const [home, project, temporary] = ["home", "my project", "tmp"].map((name) => join(root, name));
  for (const folder of [home, project, temporary]) mkdirSync(folder);
  const PATH = `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`;
  const env = { HOME: home, TMPDIR: temporary, PWD: project, PATH, ...variables };
  execFileSync("git", ["init", "--quiet"], { cwd: project, env });

  function run(executable: string, ...args: string[]) {
    const options = { cwd: project, env, timeout: LONGEST_RUN_MS, maxBuffer: 2 ** 26, killSignal: "SIGKILL" as const };
    return new Promise<{ stdout: string; stderr: string }>((resolve, reject) => {
      const child = execFile(executable, args, options, (error, stdout, stderr) =>
        error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve({ stdout, stderr }),
      );
      child.stdin?.end();
    });
  }

  async function init(...args: string[]) {
    return run((await installedPackage()).command, "init", ...args);
  }

  /** As if the project depended on the package. */
  async function addDependency() {
    symlinkSync(join((await installedPackage()).project, "node_modules"), join(project, "node_modules"));
    write(join(project, "package.json"), { private: true });
  }

  return { home, project, env, run, init, addDependency };
}

export type Sandbox = ReturnType<typeof createSandbox>;
