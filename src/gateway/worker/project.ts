import { loopOptions } from "../../compact/limits.ts";
import type { Options } from "../../options.ts";
import { parseUpstream } from "../upstream.ts";

export interface WorkerChoices {
  /** The version of this package that the project depends on. */
  readonly version: string;
  readonly upstream?: string;
  readonly trigger?: Options["trigger"];
  readonly budget?: Options["budget"];
  readonly fog?: boolean;
}

const NAME = "context-ledger-gateway";
const COMPATIBILITY_DATE = "2026-04-01";

const WORKER = `import { env, waitUntil } from "cloudflare:workers";
import { createGateway, durableFogLedger } from "context-ledger/gateway";

export { FogLedger } from "context-ledger/gateway";

export default createGateway({
  ...env.OPTIONS,
  upstream: env.UPSTREAM,
  token: env.CONTEXT_LEDGER_TOKEN,
  apiKey: env.CONTEXT_LEDGER_API_KEY,
  ...(env.FOG_LEDGER && durableFogLedger(env.FOG_LEDGER, waitUntil)),
});
`;

const README = `# ${NAME}

A Cloudflare Worker that compacts long conversations on their way to a model provider.

\`\`\`sh
npm install
npm run deploy
\`\`\`

Then give your client the Worker's URL as its base URL. Its own API key is passed on.

\`wrangler.jsonc\` holds the upstream and the options. Large requests need a paid plan: the free one allows 10 ms of CPU.

| Secret (\`npx wrangler secret put NAME\`) | Effect |
|---|---|
| \`CONTEXT_LEDGER_TOKEN\` | Clients must send it in \`x-context-ledger-token\`. Without it, anyone can use the Worker with a key of their own |
| \`CONTEXT_LEDGER_API_KEY\` | Goes upstream in place of the client's key, and clients give the token as their API key. Set the token first |

\`/context-ledger/\` shows what one instance has saved. For all of them, give \`npx context-ledger report\` the Worker's log.

With the fog ledger on and a token set, this fetches its rows:

\`\`\`sh
curl -H "x-context-ledger-token: $TOKEN" "$WORKER_URL/context-ledger/fog" > fog.jsonl
npx context-ledger fog fog.jsonl
\`\`\`
`;

function wranglerConfig({ upstream = "", trigger, budget, fog }: WorkerChoices): string {
  const limits = loopOptions({ trigger, budget });
  const off = fog ? "" : "// ";
  return `{
  "$schema": "node_modules/wrangler/config-schema.json",
  "name": "${NAME}",
  "main": "src/index.js",
  "compatibility_date": "${COMPATIBILITY_DATE}",
  // These two make the Worker start sooner.
  "minify": true,
  "keep_names": false,
  // Tells the Worker when a client hangs up, so that it cancels the upstream call.
  "compatibility_flags": ["enable_request_signal"],
  // Cloudflare's own line for each request would hold its URL, and Gemini's clients may put their key there.
  "observability": { "enabled": true, "logs": { "invocation_logs": false } },
  // These two lines turn the fog ledger on.
  ${off}"durable_objects": { "bindings": [{ "name": "FOG_LEDGER", "class_name": "FogLedger" }] },
  ${off}"migrations": [{ "tag": "v1", "new_sqlite_classes": ["FogLedger"] }],
  "vars": {
    // The provider's base URL, such as https://api.anthropic.com
    "UPSTREAM": ${JSON.stringify(upstream)},
    // Any options of createGateway, such as "models" or "shadow".
    "OPTIONS": ${JSON.stringify(limits)}
  }
}
`;
}

function manifest({ version }: WorkerChoices): string {
  const fields = {
    name: NAME,
    private: true,
    type: "module",
    scripts: { dev: "wrangler dev", deploy: "wrangler deploy" },
    dependencies: { "context-ledger": `^${version}` },
    devDependencies: { wrangler: "^4.86.0" },
  };
  return `${JSON.stringify(fields, null, 2)}\n`;
}

/** A Cloudflare Worker project: each file's text, by its path. */
export function workerProject(choices: WorkerChoices): ReadonlyMap<string, string> {
  if (choices.upstream !== undefined) parseUpstream(choices.upstream);
  return new Map([
    ["package.json", manifest(choices)],
    ["wrangler.jsonc", wranglerConfig(choices)],
    ["src/index.js", WORKER],
    ["README.md", README],
    [".gitignore", "node_modules/\n.wrangler/\n.dev.vars*\n"],
  ]);
}
