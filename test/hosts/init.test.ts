import { chmodSync, chownSync, linkSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { afterEach, describe, expect, it, vi } from "vitest";
import { editJson } from "../../src/hosts/init/json-settings.ts";
import { cli } from "../support/cli.ts";
import { filesIn, folderWith, write } from "./support.ts";

const SETTINGS = `{
    // Ours first.
    "hooks": {
        "SessionStart": [
            { "matcher": "compact", "hooks": [{ "type": "command", "command": "echo hi" }] } // keep
        ]
    },
    "permissions": { "allow": ["Bash(ls)"] }, /* and this */
}
`;
const TOML = `# My model
model = "m" # inline

[mcp_servers.other]
command = "other"
# The end
`;
const EXISTING = {
  ".claude/settings.json": SETTINGS,
  ".mcp.json": '\ufeff{\r\n\t"mcpServers": {\r\n\t\t"other": {}\r\n\t}\r\n}',
  ".codex/hooks.json": SETTINGS,
  ".codex/config.toml": TOML,
  "opencode.jsonc": "// untouched\n{}",
};

function project(files: Record<string, unknown> = {}) {
  const folder = folderWith(files);
  vi.spyOn(process, "cwd").mockReturnValue(folder);
  vi.stubEnv("HOME", join(folder, "home"));
  for (const name of ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME"]) vi.stubEnv(name, undefined);
  return folder;
}

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

describe.each([["opencode"], ["claude-code"], ["claude-code", "--plugin"], ["codex"]])("init %s %s", (...command) => {
  it.each([
    ["an empty project", {}],
    ["existing settings", EXISTING],
  ])("can be previewed, repeated and undone to the byte in %s", async (_name, files) => {
    const folder = project(files);
    expect((await cli("init", ...command, "--dry-run")).stdout).toMatch(/^Would \w+ .*\n {2}[+-] /);
    expect(filesIn(folder)).toEqual(files);

    expect(await cli("init", ...command)).toMatchObject({ exitCode: 0, stderr: "" });
    const installed = filesIn(folder);
    expect(installed).not.toEqual(files);
    expect((await cli("init", ...command)).stdout).toContain("nothing changed");
    await cli("init", ...command, "--remove", "--dry-run");
    expect(filesIn(folder)).toEqual(installed);

    await cli("init", command[0], "--remove");
    expect(filesIn(folder)).toEqual(files);
    if (files !== EXISTING) expect(readdirSync(folder)).toEqual([]);
  });

  it("writes only in the home folder with --global", async () => {
    const folder = project();
    await cli("init", ...command, "--global");
    expect(readdirSync(folder)).toEqual(["home"]);
  });
});

describe("init", () => {
  it("adds to what is there, and leaves each comment where it was", async () => {
    const folder = project(EXISTING);
    await cli("init", "claude-code");
    await cli("init", "codex", "--budget", "3000");
    const files = filesIn(folder);
    const { hooks, permissions } = parse(files[".claude/settings.json"]);
    expect(hooks.SessionStart.map((group) => group.hooks[0].command)).toEqual([
      "echo hi",
      expect.stringContaining(" hook claude-code"),
    ]);
    expect(permissions.allow).toEqual(["Bash(ls)", "mcp__context-ledger__recall"]);
    expect(files[".claude/settings.json"]).toContain("}] }, // keep\n");
    expect(files[".mcp.json"]).not.toMatch(/[^\r]\n/);
    expect(files[".codex/hooks.json"]).toContain("--budget 3000");
    expect(files[".codex/config.toml"].startsWith(TOML)).toBe(true);
    expect(Object.keys(parseToml(files[".codex/config.toml"]).mcp_servers)).toEqual(["other", "context-ledger"]);
  });

  it("adds no second handler, and removes its own, in a group that the user shares with it", async () => {
    const theirs = { type: "command", command: "echo hi" };
    const group = {
      matcher: "compact|resume",
      hooks: [{ type: "command", command: "npx --no-install context-ledger hook codex --recall-tool r" }, theirs],
    };
    const folder = project({
      ".codex/hooks.json": { hooks: { SessionStart: [group] } },
      "node_modules/context-ledger/package.json": {},
    });
    const groups = () => JSON.parse(filesIn(folder)[".codex/hooks.json"]).hooks.SessionStart;
    await cli("init", "codex");
    expect(groups()).toEqual([group]);
    await cli("init", "codex", "--remove");
    expect(groups()).toEqual([{ ...group, hooks: [theirs] }]);
  });

  it("swaps the hook for the plugin and back", async () => {
    const folder = project();
    await cli("init", "claude-code");
    const withHook = parse(filesIn(folder)[".claude/settings.json"]);
    expect((await cli("init", "claude-code", "--plugin")).stdout).toContain("undocumented");
    expect(parse(filesIn(folder)[".claude/settings.json"]).hooks).toBeUndefined();
    await cli("init", "claude-code");
    expect(parse(filesIn(folder)[".claude/settings.json"])).toEqual(withHook);
    expect(readdirSync(join(folder, ".claude"))).toEqual(["settings.json"]);
  });

  it.each([
    ["the plugin", [], ["--plugin"]],
    ["the hooks", ["--plugin"], []],
  ])("keeps the budget and policy on a switch to %s, unless they are given anew", async (_name, from, to) => {
    async function filesAfter(...runs: string[][]) {
      const folder = project();
      for (const flags of runs) await cli("init", "claude-code", ...flags);
      const files = filesIn(folder);
      return [parse(files[".claude/settings.json"]), files[".claude/skills/context-ledger/hooks/compact.js"]];
    }
    const chosen = (budget: string) => ["--budget", budget, "--policy", "recency"];
    expect(await filesAfter([...from, ...chosen("900")], to)).toEqual(await filesAfter([...to, ...chosen("900")]));
    expect(await filesAfter([...from, ...chosen("900")], [...to, "--budget", "700"])).toEqual(
      await filesAfter([...to, ...chosen("700")]),
    );
  });

  it("carries flags that the user has edited over to the plugin", async () => {
    const command = "npx --no-install context-ledger hook claude-code --budget=900 --recall-tool back";
    const hooks = [{ type: "command", command }];
    const settings = JSON.stringify({ hooks: { SessionStart: [{ matcher: "compact", hooks }] } });
    const folder = project({ ".claude/settings.json": `\ufeff${settings}` });
    await cli("init", "claude-code", "--plugin");
    expect(filesIn(folder)[".claude/skills/context-ledger/hooks/compact.js"]).toContain(
      '"--recall-tool","back","--budget","900"]',
    );
  });

  it.each([
    ["claude-code", ".mcp.json", '{\n"key": secret}', "Line 2 is not valid JSON"],
    ["claude-code", ".claude/settings.json", '{"hooks": ["secret"]}', "Line 1 should hold an object"],
    ["codex", ".codex/config.toml", "a = 1\nkey = secret", "Line 2 is not valid TOML"],
    ["codex", ".codex/config.toml", 'mcp_servers = { secret = { command = "x" } }', "can't be edited safely"],
    ["opencode", ".opencode/plugins/context-ledger.js", "// secret", "not written by init"],
  ])("%s changes no file when it can't edit %s", async (host, name, content, cause) => {
    const folder = project({ [name]: content });
    const { exitCode, stderr } = await cli("init", host);
    expect(exitCode).toBe(1);
    expect(stderr).toContain(join(folder, name));
    expect(stderr).toContain(cause);
    expect(stderr).not.toContain("secret");
    expect(filesIn(folder)).toEqual({ [name]: content });
  });

  it("keeps a link a link, and a private file private", async () => {
    const folder = project({ "dotfiles/mcp.json": "{}\n" });
    chmodSync(join(folder, "dotfiles/mcp.json"), 0o600);
    symlinkSync("dotfiles/mcp.json", join(folder, ".mcp.json"));
    await cli("init", "claude-code");
    expect(filesIn(folder)["dotfiles/mcp.json"]).toContain("context-ledger");
    await cli("init", "claude-code", "--remove");
    expect(filesIn(folder)).toEqual({ "dotfiles/mcp.json": "{}\n" });
    expect(lstatSync(join(folder, ".mcp.json")).isSymbolicLink()).toBe(true);
    expect(statSync(join(folder, ".mcp.json")).mode & 0o777).toBe(0o600);
  });

  it("keeps the keys that the user gave its Codex server, and the tables after it", async () => {
    const folder = project();
    const path = join(folder, ".codex/config.toml");
    const after = '\n# Mine\n[profiles.fast]\nmodel = "f"\n';
    write(
      path,
      `[mcp_servers."context-ledger"]\ncommand = "node"\nargs = ["/gone/context-ledger/dist/cli/main.js", "mcp"]\ntool_timeout_sec = 5\n${after}`,
    );
    await cli("init", "codex");
    const { mcp_servers } = parseToml(filesIn(folder)[".codex/config.toml"]);
    expect(mcp_servers["context-ledger"]).toMatchObject({ command: "node", tool_timeout_sec: 5 });
    await cli("init", "codex", "--remove");
    expect(filesIn(folder)).toEqual({ ".codex/config.toml": after });
  });

  it("refuses an unknown policy", async () => {
    const folder = project();
    expect((await cli("init", "opencode", "--policy", "nope")).exitCode).toBe(1);
    expect(filesIn(folder)).toEqual({});
  });
});

describe("what the user wrote", () => {
  const SETTINGS_FILE = ".claude/settings.json";
  const withHook = (command, matcher = "compact") => ({
    [SETTINGS_FILE]: { hooks: { SessionStart: [{ matcher, hooks: [{ type: "command", command, timeout: 9 }] }] } },
  });
  const handlersIn = (folder) =>
    JSON.parse(filesIn(folder)[SETTINGS_FILE]).hooks.SessionStart.flatMap(({ hooks }) => hooks);
  const asDependency = { "node_modules/context-ledger/package.json": {} };

  it.each([
    ["node /opt/other/dist/cli/main.js hook claude-code", "compact"],
    ["npx not-context-ledger hook claude-code", "compact"],
    ['echo "context-ledger hook claude-code"', "compact"],
    ["npx context-ledger hook claude-code", "startup"],
  ])("takes `%s` on %s for another's hook", async (command, matcher) => {
    const folder = project(withHook(command, matcher));
    const before = filesIn(folder);
    await cli("init", "claude-code");
    expect(handlersIn(folder)).toMatchObject([{ command, timeout: 9 }, { type: "command" }]);
    await cli("init", "claude-code", "--remove");
    expect(filesIn(folder)).toEqual(before);
  });

  it.each([
    [
      `./backup.sh && npx context-ledger hook claude-code --pin "no prod"`,
      `./backup.sh && npx context-ledger hook claude-code --pin "no prod" --budget 900`,
    ],
    [
      `A=1 node '/a b/context-ledger/dist/cli/main.js' hook claude-code --budget=5 --pin 'a; b' 2>>log | tee x`,
      `A=1 npx --no-install context-ledger hook claude-code --budget 900 --pin 'a; b' 2>>log | tee x`,
    ],
    [
      "context-ledger hook claude-code --budget 5\n./after.sh --budget 5",
      "context-ledger hook claude-code --budget 900\n./after.sh --budget 5",
    ],
  ])("changes only its own words in `%s`, and never takes the line out", async (command, revised) => {
    const folder = project({ ...withHook(command), ...asDependency });
    await cli("init", "claude-code", "--budget", "900");
    await cli("init", "claude-code");
    expect((await cli("init", "claude-code", "--plugin")).stderr).toContain("holds more than init wrote");
    expect((await cli("init", "claude-code", "--remove")).stdout).toContain("so it was left");
    expect(handlersIn(folder)).toEqual([{ type: "command", command: revised, timeout: 9 }]);
  });

  it.each([
    "context-ledger hook claude-code --recall-tool back",
    "npx context-ledger hook claude-code --pin 'no prod'",
    "npx --no-install context-ledger hook claude-code",
  ])("adds no hook beside the user's own `%s`, and never takes that out", async (command) => {
    const folder = project({ ...withHook(command), ...asDependency });
    const before = filesIn(folder);
    await cli("init", "claude-code");
    expect(handlersIn(folder)).toHaveLength(1);
    expect((await cli("init", "claude-code", "--plugin")).stderr).toContain("take it out first");
    expect((await cli("init", "claude-code", "--remove")).stdout).toContain("so it was left");
    expect(filesIn(folder)).toEqual(before);
  });

  it("removes its own hook, flags and all, from behind one of the user's", async () => {
    const commands = [
      "context-ledger hook codex",
      "npx --no-install context-ledger hook codex --recall-tool r --pin x",
    ];
    const groups = commands.map((command) => ({ matcher: "compact", hooks: [{ type: "command", command }] }));
    const folder = project({ ".codex/hooks.json": { hooks: { SessionStart: groups } } });
    await cli("init", "codex", "--remove");
    expect(JSON.parse(filesIn(folder)[".codex/hooks.json"]).hooks.SessionStart).toEqual([groups[0]]);
  });

  it.each([
    ["claude-code", ".mcp.json", '{"mcpServers":{"context-ledger":{"command":"npx","args":["context-ledger","mcp"]}}}'],
    ["codex", ".codex/config.toml", '[mcp_servers.context-ledger]\ncommand = "context-ledger"\nargs = ["mcp"]\n'],
  ])("init %s doesn't remove a recall server that the user added", async (host, name, content) => {
    const folder = project({ [name]: content });
    await cli("init", host);
    expect((await cli("init", host, "--remove")).stdout).toContain("left as it is");
    expect(filesIn(folder)).toEqual({ [name]: content });
  });

  it("doesn't trade a plugin with the user's own flags for hooks without them", async () => {
    const folder = project(asDependency);
    await cli("init", "claude-code", "--plugin");
    const module = ".claude/skills/context-ledger/hooks/compact.js";
    write(join(folder, module), filesIn(folder)[module].replace('"claude-code"', '$&,"--pin","no prod"'));
    const before = filesIn(folder);
    expect((await cli("init", "claude-code")).stderr).toContain("holds more than init wrote");
    expect(filesIn(folder)).toEqual(before);
  });

  it.each([
    ["claude-code", ".mcp.json", '"command"', '"env": { "A": "1" }, /* mine */ "command"'],
    ["claude-code", ".mcp.json", '"mcp"', '"mcp", "--no-mask-secrets"'],
    ["claude-code --plugin", ".claude/skills/context-ledger/hooks/compact.js", '"hook",', '"hook","--pin","x",'],
    ["codex", ".codex/hooks.json", '"additionalContextLimit": 0', '"additionalContextLimit": 7, "timeout": 3'],
    ["codex", ".codex/config.toml", 'env_vars = [ "CODEX_HOME" ]', '# why\nenv_vars = [\n  "A", # mine\n]'],
    ["opencode", ".opencode/plugins/context-ledger.js", '"mode"', '"pins": ["x"], // mine\n  "mode"'],
  ])("init %s keeps an addition to %s, also when the launcher changes", async (command, name, plain, added) => {
    const folder = project();
    const init = (...flags) => cli("init", ...command.split(" "), ...flags);
    await init();
    expect(filesIn(folder)[name]).toContain(plain);
    write(join(folder, name), filesIn(folder)[name].replace(plain, added));
    expect((await init()).stdout).toContain("nothing changed");
    write(join(folder, "node_modules/context-ledger/package.json"), {});
    await init("--budget", "900");
    expect(filesIn(folder)[name]).not.toContain("homedir");
    expect(filesIn(folder)[name].replace(/\s/g, "")).toContain(added.replace(/\s/g, ""));
  });

  it("keeps the comments on a TOML value that it changes", async () => {
    const args = 'args = [\n  "/x/context-ledger/dist/cli/main.js", # old\n  "mcp",\n] # mine\n';
    const toml = `[mcp_servers.context-ledger] # ours\ncommand = "node" # "quoted"\n${args}[b]\ns = """\n[x\n"""\n`;
    const folder = project({ ".codex/config.toml": toml, ...asDependency });
    await cli("init", "codex");
    expect(filesIn(folder)[".codex/config.toml"]).toBe(
      toml
        .replace('"node"', '"npx"')
        .replace(args, 'args = [ "--no-install", "context-ledger", "mcp" ] # old # mine\n'),
    );
  });

  it("leaves a server of its name that is started another way", async () => {
    const folder = project({ ".mcp.json": { mcpServers: { "context-ledger": { command: "./wrapper.sh" } } } });
    const before = filesIn(folder)[".mcp.json"];
    for (const flags of [[], ["--remove"]]) {
      expect((await cli("init", "claude-code", ...flags)).stdout).toContain("left as it is");
      expect(filesIn(folder)[".mcp.json"]).toBe(before);
    }
  });

  it("keeps a hard link, and the owner", async () => {
    const folder = project({ "shared.json": "{}", [SETTINGS_FILE]: "{}" });
    linkSync(join(folder, "shared.json"), join(folder, ".mcp.json"));
    if (process.getuid() === 0) chownSync(join(folder, SETTINGS_FILE), 1234, 1234);
    const { uid, gid } = statSync(join(folder, SETTINGS_FILE));
    await cli("init", "claude-code");
    expect(filesIn(folder)["shared.json"]).toContain("context-ledger");
    expect(statSync(join(folder, SETTINGS_FILE))).toMatchObject({ uid, gid });
  });

  it.each([
    ["is read-only", (path) => [write(path, "{}"), chmodSync(path, 0o444)]],
    ["can't be written", (path) => symlinkSync("no/such/folder", path)],
  ])("changes nothing where one file %s", async (cause, spoil) => {
    const folder = project({ [SETTINGS_FILE]: "{ }" });
    spoil(join(folder, ".mcp.json"));
    const before = filesIn(folder);
    expect(await cli("init", "claude-code")).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(cause) });
    expect(filesIn(folder)).toEqual(before);
  });
});

it("names no path of this machine in a project's files, and keeps the link at home while a host uses it", async () => {
  const folder = project();
  for (const host of ["claude-code", "codex", "opencode"]) await cli("init", host);
  const withPaths = () => Object.entries(filesIn(folder)).filter(([, text]) => /dist\W(?:cli|hosts)/.test(text));
  expect(withPaths().map(([name]) => name)).toEqual([
    "home/.context-ledger/cli.cjs",
    "home/.context-ledger/opencode.mjs",
  ]);
  await cli("init", "codex", "--remove");
  expect(withPaths()).toHaveLength(2);
  await cli("init", "claude-code", "--remove");
  expect(withPaths()).toHaveLength(1);
});

it("never loses a comment or a value, wherever the comments lie", () => {
  const tokens = [
    "{",
    '"a"',
    ":",
    "[",
    "1",
    ",",
    '"ours"',
    ",",
    "2",
    "]",
    ",",
    '"b"',
    ":",
    "{",
    '"ours"',
    ":",
    "0",
    "}",
    ",",
    '"c"',
    ":",
    "{",
    "}",
    "}",
  ];
  const gaps = fc.array(fc.constantFrom("", " ", "\n", "/* note */", "// note\n"), {
    minLength: tokens.length,
    maxLength: tokens.length,
  });
  const paths = [
    ["a", { matches: (item) => item === "ours" }],
    ["b", "ours"],
    ["c", "ours"],
    ["d", "ours"],
  ];
  const notesIn = (text) => text.split("note").length;
  function read(text) {
    const errors = [];
    const value = parse(text, errors);
    expect(errors).toEqual([]);
    return value;
  }
  const property = fc.property(gaps, (spaces) => {
    const original = tokens.map((token, at) => token + spaces[at]).join("");
    const added = editJson(
      original,
      paths.map((path) => ({ path, value: "ours" })),
    );
    expect(read(added)).toEqual({ a: [1, "ours", 2], b: { ours: "ours" }, c: { ours: "ours" }, d: { ours: "ours" } });
    const removed = editJson(
      added,
      paths.map((path) => ({ path })),
    );
    expect(read(removed).a).toEqual([1, 2]);
    expect(removed).not.toContain("ours");
    expect([notesIn(added), notesIn(removed)]).toEqual([notesIn(original), notesIn(original)]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
