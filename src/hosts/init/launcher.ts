import { realpathSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const PACKAGE = "context-ledger";

/** How a host reaches this copy of the package. */
export interface Launcher {
  /** The program and its first arguments. */
  readonly command: readonly [string, ...string[]];
  readonly openCodeModule: string;
  /** False where it names a path of this machine. */
  readonly portable: boolean;
}

function isInstalledIn(project: string, root: string): boolean {
  try {
    return realpathSync(join(project, "node_modules", PACKAGE)) === realpathSync(root);
  } catch {
    return false;
  }
}

/** A project's own dependency goes by its name, so that the settings can be committed. */
export function findLauncher(project: string | undefined): Launcher {
  const root = fileURLToPath(new URL("../../..", import.meta.url));
  const byName = project !== undefined && isInstalledIn(project, root);
  // On Windows, npx is a batch file, which hosts can't start without a shell.
  if (byName && process.platform !== "win32") {
    return { command: ["npx", "--no-install", PACKAGE], openCodeModule: `${PACKAGE}/opencode`, portable: true };
  }
  return {
    command: ["node", join(root, "dist/cli/main.js")],
    openCodeModule: pathToFileURL(join(root, "dist/hosts/opencode/index.js")).href,
    portable: false,
  };
}

function quote(word: string): string {
  if (/^[\w./@:=-]+$/.test(word)) return word;
  return process.platform === "win32" ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}

export function shellCommand(words: readonly string[]): string {
  return words.map(quote).join(" ");
}
