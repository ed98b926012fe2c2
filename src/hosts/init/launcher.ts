import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { asRecord, parseJson } from "../../transcript/json.ts";
import { OWN_COMMAND, ownModule } from "../own-copy.ts";
import { type FileEdit, ownFile, SIGNATURE } from "./changes.ts";

const PACKAGE = "context-ledger";
const LINKS = ".context-ledger";
const BY_NAME = ["npx", "--no-install", PACKAGE];
/** On Windows npx is a batch file, which a host can't start as a server. */
const BY_NAME_ON_WINDOWS = ["cmd", "/c", ...BY_NAME];
/** Hosts differ in which variables they expand, so Node itself finds the home folder. */
const BY_LINK = ["node", "-e", `require(os.homedir()+'/${LINKS}/cli.cjs')`];
const USED_BY = "// Used by ";

/** How a host reaches the package. In a project's files, which a team commits, it names no path of this machine. */
export interface Launcher {
  /** The first words of a command line for a shell, and for a host that starts a program without one. */
  readonly hook: readonly string[];
  readonly server: readonly string[];
  /** The statement that gives OpenCode's plugin file `createPlugin`. */
  readonly pluginImport: string;
  /** Whether it goes through a file in the user's home, which says where this copy lies. */
  readonly isLinked: boolean;
}

function isDependencyOf(project: string): boolean {
  const folders = createRequire(join(project, "package.json")).resolve.paths(PACKAGE) ?? [];
  const isAbove = (folder: string): boolean => project.startsWith(join(folder, ".."));
  return folders.some((folder) => isAbove(folder) && existsSync(join(folder, PACKAGE)));
}

export function findLauncher(project: string | undefined): Launcher {
  const importFrom = (module: string): string => `import { createPlugin } from ${JSON.stringify(module)};`;
  if (project === undefined) {
    const command = ["node", OWN_COMMAND];
    return { hook: command, server: command, pluginImport: importFrom(pluginUrl()), isLinked: false };
  }
  if (isDependencyOf(project)) {
    const server = process.platform === "win32" ? BY_NAME_ON_WINDOWS : BY_NAME;
    return { hook: BY_NAME, server, pluginImport: importFrom(`${PACKAGE}/opencode`), isLinked: false };
  }
  const pluginImport = `const { createPlugin } = await import((await import("node:os")).homedir() + "/${LINKS}/opencode.mjs");`;
  return { hook: BY_LINK, server: BY_LINK, pluginImport, isLinked: true };
}

function pluginUrl(): string {
  return pathToFileURL(ownModule("hosts/opencode/index.js")).href;
}

/** The file in the user's home. It lists what uses it, and goes with the last of those. */
export function linkFile(host: string, project: string, isUsed: boolean): FileEdit {
  const user = `${USED_BY}${host} in ${JSON.stringify(project)}`;
  const [name, source] =
    host === "opencode"
      ? ["opencode.mjs", `export * from ${JSON.stringify(pluginUrl())};`]
      : ["cli.cjs", `process.argv.splice(1, 0, __filename);\nimport(${JSON.stringify(pathToFileURL(OWN_COMMAND))});`];
  return ownFile(join(homedir(), LINKS, name), (text = "") => {
    const lines = text.split("\n");
    const users = new Set(lines.filter((line) => line.startsWith(USED_BY)));
    if (isUsed) return [`// ${SIGNATURE}.`, source, ...users.add(user), ""].join("\n");
    return users.delete(user) && users.size === 0 ? undefined : lines.filter((line) => line !== user).join("\n");
  });
}

/** Where a word leads through a link in the user's home: to the URL in the link or, if that is missing, to the link. */
export function linkedTarget(word: string): string | undefined {
  const name = /\/\.context-ledger\/(cli\.cjs|opencode\.mjs)\b/.exec(word)?.[1];
  if (name === undefined) return undefined;
  const link = join(homedir(), LINKS, name);
  return existsSync(link) ? /"(file:.+?)"/.exec(readFileSync(link, "utf8"))?.[1] : link;
}

/** Other tools have a `dist/cli/main.js` too. Of a copy that is gone, only the path is left to tell by. */
function isOurScript(path: string): boolean {
  if (!/[\\/]dist[\\/]cli[\\/]main\.js$/.test(path)) return false;
  const manifest = join(path, "../../../package.json");
  if (!existsSync(manifest)) return /[\\/]context-ledger[\\/]dist[\\/]/.test(path);
  return asRecord(parseJson(readFileSync(manifest, "utf8"))).name === PACKAGE;
}

/** How many of the last words start this package in a way that `init` writes: 0 where they don't. */
export function launcherLength(words: readonly string[]): number {
  const fixed = [BY_NAME_ON_WINDOWS, BY_NAME, BY_LINK].find((form) =>
    form.every((word, at) => word === words.at(at - form.length)),
  );
  return fixed?.length ?? (words.at(-2) === "node" && isOurScript(words.at(-1) ?? "") ? 2 : 0);
}

/** Whether the words end by naming this package, in whatever way. */
export function startsPackage(words: readonly string[]): boolean {
  const last = words.at(-1) ?? "";
  return /(?:^|[\\/])context-ledger(?:@[\w.^~-]+)?$/.test(last) || isOurScript(last) || launcherLength(words) > 0;
}
