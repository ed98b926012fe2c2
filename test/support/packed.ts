import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
const SHARED_FOLDER = "CONTEXT_LEDGER_TEST_FOLDER";

/** Vitest's global set-up: one folder for the whole run, which its workers find through the environment. */
export function setup() {
  const folder = mkdtempSync(join(tmpdir(), "context-ledger-"));
  process.env[SHARED_FOLDER] = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}

export function testFolder() {
  return process.env[SHARED_FOLDER] as string;
}

export async function npm(cwd: string, ...args: string[]) {
  return (await promisify(execFile)("npm", args, { cwd, shell: process.platform === "win32" })).stdout;
}

/** Packs a copy that has no scripts, since `prepare` would rebuild dist/ under the tests that are using it. */
export async function pack(folder: string) {
  const copy = join(folder, "source");
  const manifest = JSON.parse(readFileSync(join(REPOSITORY, "package.json"), "utf8"));
  for (const entry of new Set(["LICENSE", ...manifest.files.map((pattern: string) => pattern.split("/")[0])])) {
    cpSync(join(REPOSITORY, entry), join(copy, entry), { recursive: true });
  }
  writeFileSync(join(copy, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  renameSync(join(copy, (await npm(copy, "pack", "--silent")).trim()), join(folder, "package.tgz"));
  return join(folder, "package.tgz");
}

async function install(folder: string, project: string) {
  await pack(folder);
  writeFileSync(join(project, "package.json"), JSON.stringify({ private: true, type: "module" }));
  await npm(project, "install", "--prefer-offline", "--no-audit", "--no-fund", "../package.tgz");
}

/** True for the one worker that gets to create the folder. */
function claim(project: string) {
  return mkdirSync(project, { recursive: true }) !== undefined;
}

/**
 * The built package, packed and installed into an empty project once per test run. `project` is that project, `root`
 * the package inside it, and `command` the executable that npm linked. Tests share them, so add only files of your own.
 */
export async function installedPackage() {
  const folder = testFolder();
  const project = join(folder, "project");
  const outcome = join(folder, "outcome");
  if (claim(project)) {
    const failure = await install(folder, project).then(() => "", String);
    writeFileSync(`${outcome}.partial`, failure);
    renameSync(`${outcome}.partial`, outcome);
  }
  while (!existsSync(outcome)) await sleep(100);
  const failure = readFileSync(outcome, "utf8");
  if (failure !== "") throw new Error(`The package could not be packed and installed. Is it built? ${failure}`);
  return {
    project,
    tarball: join(folder, "package.tgz"),
    root: join(project, "node_modules", "context-ledger"),
    command: join(project, "node_modules", ".bin", "context-ledger"),
  };
}
