import { basename, dirname, join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { userFolders } from "../../hosts/folders.ts";
import { asRecord, asString, type JsonRecord, parseJson } from "../../transcript/json.ts";
import { readSettings } from "./settings-file.ts";

/** Makes a provider's base URL an upstream of the gateway, and gives the URL that stands for it. */
export type Redirect = (name: string, url: string) => string;

export interface Launch {
  readonly env: Record<string, string>;
  /** To go before the user's own. */
  readonly args?: readonly string[];
}

const ANTHROPIC = "https://api.anthropic.com";
const OPENAI = "https://api.openai.com/v1";
const GOOGLE = "https://generativelanguage.googleapis.com";

/** Each variable's value, or else its default, goes behind the gateway. */
function variables(
  redirect: Redirect,
  defaults: Record<string, string>,
  given: JsonRecord = process.env,
): Launch["env"] {
  const entries = Object.entries(defaults).map(([name, url]) => [
    name,
    redirect(name.toLowerCase(), asString(given[name]) || url),
  ]);
  return Object.fromEntries(entries);
}

/** Its settings files outrank the environment, and `--settings` outranks them. */
async function claude(redirect: Redirect, args: readonly string[]): Promise<Launch> {
  const paths = [join(userFolders.claudeCode(), "settings.json"), ".claude/settings.local.json"];
  const files = await Promise.all(paths.map((path) => readSettings(path)));
  const given: Record<string, string> = Object.assign({}, process.env, ...files.map(({ env }) => asRecord(env)));
  const vertex = given.CLOUD_ML_REGION && given.CLOUD_ML_REGION !== "global" ? `${given.CLOUD_ML_REGION}-` : "";
  const bedrock = `https://bedrock-runtime.${given.AWS_REGION ?? "us-east-1"}.amazonaws.com`;
  const defaults = {
    ANTHROPIC_BASE_URL: ANTHROPIC,
    ...(given.CLAUDE_CODE_USE_VERTEX && { ANTHROPIC_VERTEX_BASE_URL: `https://${vertex}aiplatform.googleapis.com/v1` }),
    ...(given.CLAUDE_CODE_USE_BEDROCK && { ANTHROPIC_BEDROCK_BASE_URL: bedrock }),
  };
  const env = variables(redirect, defaults, given);
  const isOutranked = files.some((file) => Object.keys(env).some((name) => name in asRecord(file.env)));
  return { env, args: isOutranked && !args.includes("--settings") ? ["--settings", JSON.stringify({ env })] : [] };
}

async function codex(redirect: Redirect): Promise<Launch> {
  const config = await readSettings(join(userFolders.codex(), "config.toml"), parseToml);
  const login = await readSettings(join(userFolders.codex(), "auth.json"));
  const usual = login.tokens && !login.OPENAI_API_KEY ? "https://chatgpt.com/backend-api/codex" : OPENAI;
  const urls = Object.entries(asRecord(config.model_providers)).map(([name, provider]) => [
    `model_providers.${name}.base_url`,
    asRecord(provider).base_url,
  ]);
  urls.push(["openai_base_url", config.openai_base_url ?? (process.env.OPENAI_BASE_URL || usual)]);
  const args = urls.flatMap(([key, url]) =>
    typeof url === "string" ? ["-c", `${key}="${redirect(`${key}`, url)}"`] : [],
  );
  return { env: {}, args };
}

/** The project's settings are those of the nearest folder that has any. */
async function opencode(redirect: Redirect): Promise<Launch> {
  const folders = [process.cwd()];
  for (let folder = process.cwd(); dirname(folder) !== folder; folder = dirname(folder))
    folders.unshift(dirname(folder));
  const paths = [userFolders.openCode(), ...folders].flatMap((folder) =>
    ["json", "jsonc"].map((type) => join(folder, `opencode.${type}`)),
  );
  const inline = asRecord(parseJson(process.env.OPENCODE_CONFIG_CONTENT ?? ""));
  const files = await Promise.all([...paths, process.env.OPENCODE_CONFIG ?? ""].map((path) => readSettings(path)));
  const urls: Record<string, string> = { anthropic: `${ANTHROPIC}/v1`, openai: OPENAI, google: `${GOOGLE}/v1beta` };
  for (const [name, provider] of [...files, inline].flatMap((file) => Object.entries(asRecord(file.provider)))) {
    const url = asString(asRecord(asRecord(provider).options).baseURL);
    if (url) urls[name] = url.replace(/\{env:(\w+)\}/g, (_all, variable) => process.env[variable] ?? "");
  }
  const provider = { ...asRecord(inline.provider) };
  for (const [name, url] of Object.entries(urls)) {
    const own = asRecord(provider[name]);
    provider[name] = { ...own, options: { ...asRecord(own.options), baseURL: redirect(name, url) } };
  }
  return { env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...inline, provider }) } };
}

const GEMINI_URLS = { GOOGLE_GEMINI_BASE_URL: GOOGLE, CODE_ASSIST_ENDPOINT: "https://cloudcode-pa.googleapis.com" };
/** What the providers' own SDKs read. */
const SDK_URLS = { ANTHROPIC_BASE_URL: ANTHROPIC, OPENAI_BASE_URL: OPENAI, GOOGLE_GEMINI_BASE_URL: GOOGLE };

const AGENTS = new Map<string, (redirect: Redirect, args: readonly string[]) => Promise<Launch>>([
  ["claude", claude],
  ["codex", codex],
  ["opencode", opencode],
  ["gemini", async (redirect) => ({ env: variables(redirect, GEMINI_URLS) })],
]);

/** How to make a program send its requests through the gateway, without a change to any of its files. */
export async function launchOf(program: string, args: readonly string[], redirect: Redirect): Promise<Launch> {
  const agent = AGENTS.get(basename(program).replace(/\.(?:exe|cmd|js)$/, ""));
  return agent ? agent(redirect, args) : { env: variables(redirect, SDK_URLS) };
}
