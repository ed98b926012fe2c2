import type { Command } from "commander";
import { ContextLedgerError } from "../../errors.ts";
import type { AwsCredentials } from "../../gateway/aws.ts";
import type { GatewayOptions } from "../../gateway/options.ts";
import { resolveGatewayConfig, resolveOptions } from "../config.ts";

/** Amazon's own hosts, and a tunnel or an emulator on this machine. A session's token goes to no other. */
const MAY_BE_BEDROCK =
  /^https?:\/\/(?:[\w.-]+\.(?:amazonaws\.com(?:\.cn)?|api\.aws)|localhost|127\.0\.0\.1)(?::\d+)?(?:\/|$)/;

export function awsCredentialsFor(url: string | undefined): AwsCredentials | undefined {
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey, AWS_SESSION_TOKEN } = process.env;
  if (!accessKeyId || !secretAccessKey || !MAY_BE_BEDROCK.test(url ?? "")) return undefined;
  return { accessKeyId, secretAccessKey, sessionToken: AWS_SESSION_TOKEN || undefined };
}

function invalid(message: string): ContextLedgerError {
  return new ContextLedgerError("invalid-option", message);
}

/** What `serve` runs with: the flags, the file, and the keys in the environment. */
export async function serveOptions(command: Command): Promise<GatewayOptions> {
  const { upstream, upstreams: named = {}, ...config } = await resolveGatewayConfig(command);
  const token = process.env.CONTEXT_LEDGER_TOKEN || undefined;
  function keyFrom(variable: string): string | undefined {
    if (process.env[variable] && !token) throw invalid(`${variable} needs CONTEXT_LEDGER_TOKEN`);
    return process.env[variable] || undefined;
  }

  if (upstream === undefined && Object.keys(named).length === 0)
    throw invalid('serve needs --upstream with the provider\'s base URL, or "upstreams" in context-ledger.json');
  const apiKey = keyFrom("CONTEXT_LEDGER_API_KEY");
  if (apiKey && upstream === undefined)
    throw invalid('CONTEXT_LEDGER_API_KEY is for --upstream. A named one takes "apiKeyEnv"');
  const upstreams = Object.entries(named).map(([name, given]) => {
    const { url, apiKeyEnv } = typeof given === "string" ? { url: given, apiKeyEnv: undefined } : given;
    if (apiKeyEnv && !process.env[apiKeyEnv])
      throw invalid(`${apiKeyEnv} is not set, and the upstream "${name}" needs it`);
    return [name, { url, apiKey: apiKeyEnv && keyFrom(apiKeyEnv), aws: awsCredentialsFor(url) }];
  });
  const keys = { token, apiKey, aws: awsCredentialsFor(upstream) };
  return { ...(await resolveOptions(command)), ...config, ...keys, upstream, upstreams: Object.fromEntries(upstreams) };
}
