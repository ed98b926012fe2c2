import type { Command } from "commander";
import { ContextLedgerError } from "../../errors.ts";
import { nodeTransport } from "../../gateway/node/transport.ts";
import { settle } from "../../gateway/settings.ts";
import { upstreamsOf } from "../../gateway/upstream.ts";
import { readerOf } from "../../http/message.ts";
import { resolveGatewayConfig, resolveOptions } from "../config.ts";
import { examineHooks, type Finding } from "./doctor-hooks.ts";
import { serveOptions } from "./options.ts";

const PATIENCE_MS = 5000;
const BASE_URL_VARIABLES = ["ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "GOOGLE_GEMINI_BASE_URL"];
const LOOPBACK = /^https?:\/\/(?:localhost|127\.0\.0\.1|\[::1\])(?:[:/]|$)/;
/** A client adds this itself, so a base URL that has it gives a 404. */
const ENDPOINT = /\/(?:messages|chat\/completions|responses|api\/chat)\/?$/;

const FIXES: readonly (readonly [RegExp, string])[] = [
  [/ENOTFOUND|EAI_AGAIN/, "Check the host's spelling, and this machine's DNS"],
  [/ECONNREFUSED/, "Start the server, or correct the port"],
  [/CERT|SELF_SIGNED|VERIFY/, "Name your organisation's CA file in NODE_EXTRA_CA_CERTS"],
  [/EPROTO|SSL/, "The server speaks plain HTTP: use http://"],
];

/** Any answer shows that the server is there. No key is sent, and the URL's path and query aren't shown. */
async function reach(subject: string, url: URL, fix?: string): Promise<Finding> {
  try {
    const response = await nodeTransport({
      method: "GET",
      url: url.origin + url.pathname,
      headers: new Map(),
      body: null,
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    await readerOf(response.body).cancel();
    return { subject, state: `${url.origin} answers` };
  } catch (error) {
    const code = String(Object(error).code);
    const usual = FIXES.find(([codes]) => codes.test(code))?.[1] ?? "Check the URL, and any firewall on the way";
    return { subject, state: `${url.origin} gives no answer (${code})`, fix: fix ?? usual };
  }
}

async function examineSettings(command: Command): Promise<Finding[]> {
  const { upstream, upstreams, prices: _prices, ...config } = await resolveGatewayConfig(command);
  settle({ ...(await resolveOptions(command)), ...config });
  const valid = { subject: "Settings", state: "valid" };
  if (!upstream && !upstreams) return [valid, { subject: "Upstream", state: "none is set, which only serve needs" }];
  const checks = upstreamsOf(await serveOptions(command)).map(async ({ name, url }): Promise<Finding> => {
    const subject = name ? `Upstream "${name}"` : "Upstream";
    const [endpoint] = ENDPOINT.exec(url.pathname) ?? [];
    return endpoint
      ? { subject, state: "it is no base URL", fix: `Take ${endpoint} off its end` }
      : reach(subject, url);
  });
  return [valid, ...(await Promise.all(checks))];
}

export async function examine(command: Command): Promise<Finding[]> {
  const settings = examineSettings(command).catch((error: unknown): Finding[] => {
    if (!(error instanceof ContextLedgerError)) throw error;
    return [
      {
        subject: "Settings",
        state: error.message,
        fix: "Correct that. context-ledger serve --help lists the options and variables",
      },
    ];
  });
  const local = BASE_URL_VARIABLES.flatMap((name) => {
    const url = process.env[name] ?? "";
    return LOOPBACK.test(url) && URL.canParse(url)
      ? reach(name, new URL(url), `Start context-ledger serve there, or unset ${name}`)
      : [];
  });
  return (await Promise.all([settings, examineHooks(), ...local])).flat();
}
