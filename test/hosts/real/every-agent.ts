import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { RENDERERS } from "../../support/providers/replies.ts";
import { write } from "../support.ts";
import { folderOf } from "./install.ts";
import { createSandbox } from "./sandbox.ts";

const shell =
  (name: string, key = "command", rest = {}) =>
  (line: string) => ({ name, input: { [key]: line, ...rest } });
const script = (host, name: string) => () => join(folderOf(host), "node_modules/.bin", name);
export const AGENTS = {
  "claude-code": { program: "claude", run: shell("Bash"), args: ["-p", "--allowedTools=Bash"] },
  codex: { program: "codex", run: shell("exec_command", "cmd"), args: ["exec", "--sandbox", "danger-full-access"] },
  "opencode-1": { program: "opencode", run: shell("bash", "command", { description: "Read" }), args: ["run"] },
  pi: { program: "pi", path: script("pi", "pi"), run: shell("bash"), args: ["--model", "mock/model", "--print"] },
  gemini: {
    program: "gemini",
    path: script("gemini", "gemini"),
    run: shell("run_shell_command"),
    args: ["--model", "gemini-2.5-pro", "--yolo"],
  },
  "opencode-2": {
    program: "opencode",
    run: shell("shell", "command", { description: "Read" }),
    args: ["run", "--standalone"],
  },
};
export type Agent = keyof typeof AGENTS;
export const NAMES = Object.keys(AGENTS) as Agent[];

const on = (prefix: string, names: string) => Object.fromEntries(names.split(" ").map((name) => [prefix + name, "1"]));
const SWITCHES = {
  ...on("", "DISABLE_AUTOUPDATER DISABLE_ERROR_REPORTING DISABLE_TELEMETRY PI_OFFLINE"),
  ...on("CLAUDE_CODE_DISABLE_", "NONESSENTIAL_TRAFFIC OFFICIAL_MARKETPLACE_AUTOINSTALL"),
  ...on("OPENCODE_DISABLE_", "AUTOUPDATE MODELS_FETCH DEFAULT_PLUGINS LSP_DOWNLOAD"),
  GEMINI_CLI_TRUST_WORKSPACE: "true",
  ANTHROPIC_API_KEY: "dummy",
  GEMINI_API_KEY: "dummy",
};

function configure(home: string, url: string) {
  const files = {
    ".codex/config.toml": `model = "mock"
model_provider = "mock"
model_context_window = 200000
model_providers.mock = { name = "mock", base_url = "${url}/v1" }
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = { plugins = false, remote_plugin = false, apps = false }`,
    ".config/opencode/opencode.json": {
      share: "disabled",
      model: "mock/model",
      provider: {
        mock: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL: `${url}/v1`, apiKey: "-" },
          models: { model: {} },
        },
      },
    },
    ".pi/agent/models.json": {
      providers: { mock: { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: "-", models: [{ id: "model" }] } },
    },
    ".gemini/settings.json": {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      security: { auth: { selectedType: "gemini-api-key" } },
    },
  };
  for (const [name, content] of Object.entries(files)) write(join(home, name), content);
  for (const name of ["node_modules", "package.json", "package-lock.json"]) {
    symlinkSync(join(folderOf("opencode-1-plugin"), name), join(home, ".config/opencode", name));
  }
}

/** Codex wants a call to an MCP tool to name the server's namespace. */
const render = RENDERERS["openai-responses"];
RENDERERS["openai-responses"] = (reply, context) => {
  const rendered = render(reply, context);
  for (const item of rendered.body.output) if (item.name === "recall") item.namespace = "mcp__context_ledger";
  return rendered;
};

/** One home and one project, in which every agent calls the mock at `url`. */
export function sandboxForAll(url: string) {
  const sandbox = createSandbox({ ...SWITCHES, ANTHROPIC_BASE_URL: url, GOOGLE_GEMINI_BASE_URL: url });
  configure(sandbox.home, url);
  return sandbox;
}
