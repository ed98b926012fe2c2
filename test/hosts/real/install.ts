import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const PLATFORM = `linux-${process.arch}`;
const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "context-ledger", "hosts");

/** Each host's own launcher only picks one of these packages, in an install script. */
const PINNED = {
  "opencode-1": { name: `opencode-${PLATFORM}`, version: "1.19.5", executable: "opencode" },
  "opencode-2": { name: `@opencode/cli-${PLATFORM}`, version: "2.2.5", executable: "opencode" },
  "claude-code": { name: `@anthropic-ai/claude-code-${PLATFORM}`, version: "2.1.358", executable: "claude" },
  codex: { name: "@openai/codex", version: `0.177.3-${PLATFORM}`, executable: "codex" },
  gemini: { name: "@google/gemini-cli", version: "0.72.0", executable: "" },
  // Its releases under a newer name need Node 22.
  pi: { name: "@mariozechner/pi-coding-agent", version: "0.73.1", executable: "" },
  // OpenCode 1 downloads this into its configuration folder unless it is there.
  "opencode-1-plugin": { name: "@opencode-ai/plugin", version: "1.19.3", executable: "" },
};

export type Pinned = keyof typeof PINNED;

export function folderOf(host: Pinned) {
  return join(CACHE, `${host}-${PINNED[host].version}`);
}

export function executableOf(host: Pinned) {
  const { name, executable } = PINNED[host];
  const root = join(folderOf(host), "node_modules", name);
  const found = readdirSync(root, { recursive: true, withFileTypes: true }).find(
    (entry) => entry.isFile() && entry.name === executable,
  );
  if (!found) throw new Error(`${root} holds no ${executable}`);
  return join(found.parentPath, found.name);
}

/** A folder gets its name only when it is complete, so a broken download is never taken for an install. */
export async function install(host: Pinned) {
  const { name, version } = PINNED[host];
  const folder = folderOf(host);
  if (existsSync(folder)) return;
  console.error(`Installing ${name}@${version} into ${folder}`);
  const partial = `${folder}.${process.pid}.partial`;
  try {
    mkdirSync(partial, { recursive: true });
    writeFileSync(join(partial, "package.json"), JSON.stringify({ private: true, dependencies: { [name]: version } }));
    await promisify(execFile)("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: partial });
    if (!existsSync(folder)) renameSync(partial, folder);
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
}

export async function installHosts() {
  await Promise.all((Object.keys(PINNED) as Pinned[]).map(install));
}
