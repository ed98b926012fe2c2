import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parse as parseToml } from "smol-toml";
import { ContextLedgerError } from "../../errors.ts";
import { userFolders } from "../../hosts/folders.ts";
import { Invocation, splitLine } from "../../hosts/init/command-line.ts";
import { linkedTarget } from "../../hosts/init/launcher.ts";
import { asArray, asRecord, type JsonRecord } from "../../transcript/json.ts";
import { readSettings } from "./settings-file.ts";

/** It is a fault where there is a fix. */
export interface Finding {
  readonly subject: string;
  readonly state: string;
  readonly fix?: string;
}

interface Place {
  readonly host: string;
  readonly path: string;
  readonly isGlobal: boolean;
}

const PACKAGE = "context-ledger";
const PLUGIN = join("plugins", `${PACKAGE}.js`);

function places(): Place[] {
  const files = [
    ["claude-code", userFolders.claudeCode(), ".claude", ["settings.json", "settings.local.json"]],
    ["claude-code", undefined, ".", [".mcp.json"]],
    ["codex", userFolders.codex(), ".codex", ["hooks.json", "config.toml"]],
    ["opencode", userFolders.openCode(), ".opencode", [PLUGIN]],
  ] as const;
  return files.flatMap(([host, user, project, names]) =>
    names.flatMap((name) => [
      { host, path: join(project, name), isGlobal: false },
      ...(user && user !== resolve(project) ? [{ host, path: join(user, name), isGlobal: true }] : []),
    ]),
  );
}

/** The words of each command that starts this package. A plugin's one word is the module that it imports. */
function launchesIn(settings: JsonRecord): string[][] {
  const groups = Object.values(asRecord(settings.hooks)).flatMap(asArray);
  const hooks = groups.flatMap((group) => asArray(asRecord(group).hooks)).map((hook) => String(asRecord(hook).command));
  const server = asRecord(asRecord(settings.mcpServers ?? settings.mcp_servers)[PACKAGE]);
  const ours = hooks.map(splitLine).filter((words) => Invocation.find(words, "hook"));
  return [
    ...ours.map((words) => words.map(({ value }) => value)),
    ...(server.command ? [[server.command, ...asArray(server.args)].map(String)] : []),
    ...(settings.module ? [[String(settings.module)]] : []),
  ];
}

function isOnPath(program: string): boolean {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .some((folder) => ["", ".cmd", ".exe"].some((type) => existsSync(join(folder, program + type))));
}

function isDependency(): boolean {
  return (
    createRequire(resolve("package.json"))
      .resolve.paths(PACKAGE)
      ?.some((folder) => existsSync(join(folder, PACKAGE))) ?? false
  );
}

/** What the command needs and can't find. */
function missingFor(words: readonly string[]): string | undefined {
  const paths = words
    .map((word) => linkedTarget(word) ?? word)
    .map((word) => (word.startsWith("file:") ? fileURLToPath(word) : word));
  const gone = paths.find((word) => isAbsolute(word) && /\.[cm]?js$|ledger$|node$/.test(word) && !existsSync(word));
  if (gone) return gone;
  if (words[0] === `${PACKAGE}/opencode`) return isDependency() ? undefined : PACKAGE;
  const runner = words.find((word) => ["npx", "node", PACKAGE].includes(word));
  if (runner && !isOnPath(runner)) return `${runner} on PATH`;
  return words.includes("--no-install") && !isDependency() && !isOnPath(PACKAGE) ? PACKAGE : undefined;
}

async function examinePlace({ host, path, isGlobal }: Place): Promise<Finding[]> {
  const readPlugin = (text: string): JsonRecord => ({ module: /(?:from|\+) "(.+?)"/.exec(text)?.[1] });
  try {
    const settings = await readSettings(
      path,
      path.endsWith(".toml") ? parseToml : path.endsWith(".js") ? readPlugin : undefined,
    );
    const launches = launchesIn(settings);
    if (launches.length === 0) return [];
    if (settings.disableAllHooks === true)
      return [{ subject: path, state: "hooks are turned off", fix: 'Take "disableAllHooks" out' }];
    const missing = launches.map(missingFor).find(Boolean);
    if (!missing) return [{ subject: path, state: `${host} can start ${PACKAGE}` }];
    const fix =
      missing === PACKAGE
        ? `npm install --save-dev ${PACKAGE}`
        : `${PACKAGE} init ${host}${isGlobal ? " --global" : ""}`;
    return [{ subject: path, state: `${host} can't find ${missing}`, fix: `Run ${fix}` }];
  } catch (error) {
    if (!(error instanceof ContextLedgerError)) throw error;
    return [{ subject: host, state: error.message, fix: `Correct the file, which ${host} can't read either` }];
  }
}

export async function examineHooks(): Promise<Finding[]> {
  const findings = (await Promise.all(places().map(examinePlace))).flat();
  return findings.length > 0
    ? findings
    : [{ subject: "Hooks", state: `none are set up. The gateway needs none, and ${PACKAGE} init adds them` }];
}
