import { spawn } from "node:child_process";

export interface ShellOptions {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly input?: string;
  readonly timeoutSeconds?: number;
}

export interface ShellResult {
  readonly stdout: string;
  readonly stderr: string;
  /** Null if a signal ended the command. */
  readonly exitCode: number | null;
  readonly timedOut: boolean;
}

/** Of each stream, the end is kept. */
const MOST_CHARACTERS = 1_000_000;
const cleanUps = new Set<() => void>();

function cleanUpAll(): void {
  for (const cleanUp of [...cleanUps].reverse()) cleanUp();
}

/** Gives a function that runs `cleanUp` once. If the process exits first, it runs then. */
export function atLatestOnExit(cleanUp: () => void): () => void {
  if (cleanUps.size === 0) process.off("exit", cleanUpAll).on("exit", cleanUpAll);
  cleanUps.add(cleanUp);
  return () => cleanUps.delete(cleanUp) && cleanUp();
}

export function quote(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** Runs a command in `sh`, in a process group of its own, so that whatever it started ends with it. */
export function shell(command: string, options: ShellOptions): Promise<ShellResult> {
  const { cwd, env, input = "", timeoutSeconds = 60 } = options;
  const child = spawn("sh", ["-c", command], { cwd, env, detached: true });
  const seen = { stdout: "", stderr: "", timedOut: false };
  const stop = atLatestOnExit(() => {
    try {
      if (child.pid !== undefined) process.kill(-child.pid, "SIGKILL");
    } catch {
      // The group is already empty.
    }
  });
  const timer = setTimeout(() => {
    seen.timedOut = child.exitCode === null;
    stop();
    child.stdout.destroy();
    child.stderr.destroy();
  }, timeoutSeconds * 1000);

  for (const stream of ["stdout", "stderr"] as const)
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      seen[stream] = (seen[stream] + text).slice(-MOST_CHARACTERS);
    });
  // A command needn't read its input.
  child.stdin.on("error", () => undefined).end(input);
  child.on("exit", stop);
  return new Promise<ShellResult>((resolve, reject) => {
    child.on("error", reject).on("close", (exitCode) => resolve({ ...seen, exitCode }));
  }).finally(() => clearTimeout(timer));
}
