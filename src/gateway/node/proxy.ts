import type { Agent } from "node:http";

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

/** Ends a tunnel that isn't granted, or lies idle. One that awaits an answer stays. */
const SILENCE_MS = 30_000;

const agents = new Map<string, Promise<Agent>>();

function variable(name: string): string {
  return process.env[name] || process.env[name.toUpperCase()] || "";
}

/** As for curl, a name in `NO_PROXY` covers all that lie under it. */
function isExempt({ hostname, host }: URL): boolean {
  return [
    ...LOOPBACK,
    ...variable("no_proxy")
      .toLowerCase()
      .split(/[\s,]+/),
  ].some((entry) => {
    const domain = `.${entry.replace(/^\*?\./, "").replace(/:443$/, "")}`;
    return entry === "*" || `.${hostname}`.endsWith(domain) || `.${host}`.endsWith(domain);
  });
}

/** A tunnel through the proxy that `HTTPS_PROXY` names, which Node would ignore. Nothing for a direct connection. */
export function tunnelTo(url: string): Promise<Agent> | undefined {
  const proxy = url.startsWith("https:") && variable("https_proxy");
  if (!proxy || /^socks/i.test(proxy) || isExempt(new URL(url))) return undefined;
  const address = proxy.includes("://") ? proxy : `http://${proxy}`;
  if (!URL.canParse(address)) return Promise.reject(Object.assign(new Error(), { code: "INVALID_HTTPS_PROXY" }));
  const agent =
    agents.get(address) ??
    import("https-proxy-agent").then(
      ({ HttpsProxyAgent }) => new HttpsProxyAgent(address, { keepAlive: true, timeout: SILENCE_MS }),
    );
  agents.set(address, agent);
  return agent;
}

/** The variables that keep a program's calls to this host away from a proxy, which couldn't reach it. */
export function exempting(host: string): Record<string, string> {
  const exempt = variable("no_proxy");
  if (exempt === "*" || !["http_proxy", "https_proxy", "all_proxy"].some(variable)) return {};
  const list = exempt ? `${exempt},${host}` : host;
  return { no_proxy: list, NO_PROXY: list };
}
