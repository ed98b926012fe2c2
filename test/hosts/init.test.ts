import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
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

  it("updates and removes its handler in a group that the user shares with it", async () => {
    const theirs = { type: "command", command: "echo hi" };
    const group = {
      matcher: "compact|resume",
      hooks: [{ type: "command", command: "npx context-ledger hook codex" }, theirs],
    };
    const folder = project({ ".codex/hooks.json": { hooks: { SessionStart: [group] } } });
    const groups = () => JSON.parse(filesIn(folder)[".codex/hooks.json"]).hooks.SessionStart;
    await cli("init", "codex");
    expect(groups()).toMatchObject([{ hooks: [{ additionalContextLimit: 0 }, theirs] }]);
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
    write(path, `[mcp_servers."context-ledger"]\ncommand = "old"\ntool_timeout_sec = 5\n${after}`);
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
