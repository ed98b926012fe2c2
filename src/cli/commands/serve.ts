import type { Command } from "commander";
import * as z from "zod/mini";
import { limitsOf, loopOptions } from "../../compact/limits.ts";
import { ContextLedgerError } from "../../errors.ts";
import { plainFields } from "../../gateway/options.ts";
import { option } from "../../options.ts";
import { addOptionFlags, resolveOptions } from "../config.ts";
import { addFlags, readFlags } from "../flags.ts";
import { figure, note } from "../terminal.ts";

const DEFAULT_HOST = "127.0.0.1";
const DEFAULT_PORT = 8787;

const serveFlags = z.object({
  upstream: option(z.string(), "The provider's base URL, such as https://api.anthropic.com (required)"),
  port: option(z.int().check(z.gte(0), z.lte(65_535)), `The port to listen on, or 0 for any (default ${DEFAULT_PORT})`),
  host: option(z.string().check(z.minLength(1)), `The address to listen on (default ${DEFAULT_HOST})`),
  ...plainFields,
});

/** Not flags, since other users of the machine can read those. */
const ENVIRONMENT_HELP = `
Environment:
  CONTEXT_LEDGER_TOKEN    What clients have to present
  CONTEXT_LEDGER_API_KEY  A key to send upstream in place of the client's. It needs a token`;

async function serve(_flags: unknown, command: Command): Promise<void> {
  const { upstream, host = DEFAULT_HOST, port = DEFAULT_PORT, ...flags } = readFlags(command, serveFlags);
  if (upstream === undefined)
    throw new ContextLedgerError("invalid-option", "serve needs --upstream with the provider's base URL");
  const apiKey = process.env.CONTEXT_LEDGER_API_KEY || undefined;
  const token = process.env.CONTEXT_LEDGER_TOKEN || undefined;
  if (apiKey && !token)
    throw new ContextLedgerError("invalid-option", "CONTEXT_LEDGER_API_KEY needs CONTEXT_LEDGER_TOKEN");

  const [options, { createGateway }, { httpFetch }, { listen }] = await Promise.all([
    resolveOptions(command),
    import("../../gateway/gateway.ts"),
    import("../../gateway/node/http-fetch.ts"),
    import("../../node/listen.ts"),
  ]);
  const gateway = createGateway({ ...options, ...flags, upstream, apiKey, token, fetch: httpFetch });
  const { url, close } = await listen(gateway, host, port);
  const { trigger = 0, budget } = limitsOf(loopOptions(options));
  const thresholds = `with a trigger of ${figure(trigger)} tokens and a budget of ${figure(budget)}`;
  note(`listening on ${url} ${flags.shadow ? "in shadow mode, " : ""}${thresholds}`);

  function stop(): void {
    // With no listener left, a second signal ends the process at once.
    process.off("SIGINT", stop).off("SIGTERM", stop);
    note("stopping once the requests under way have ended");
    close();
  }
  process.on("SIGINT", stop).on("SIGTERM", stop);
}

export function addServeCommand(program: Command): void {
  const command = program
    .command("serve")
    .description("Run a gateway that compacts conversations on their way to a provider")
    .addHelpText("after", ENVIRONMENT_HELP);
  addOptionFlags(addFlags(command, serveFlags)).action(serve);
}
