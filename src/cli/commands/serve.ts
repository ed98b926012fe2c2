import type { Command } from "commander";
import * as z from "zod/mini";
import type { LogEntry } from "../../gateway/report.ts";
import { option } from "../../options.ts";
import { addOptionFlags } from "../config.ts";
import { gatewayConfigSchema } from "../config-schema.ts";
import { addFlags, readFlags } from "../flags.ts";
import { note, print } from "../terminal.ts";

const DEFAULT_HOST = "127.0.0.1";
const DEFAULT_PORT = 8787;
const MOST_UNREAD_LOG_BYTES = 4 * 2 ** 20;

let hasDroppedLines = false;

const serveFlags = z.object({
  port: option(z.int().check(z.gte(0), z.lte(65_535)), `The port to listen on, or 0 for any (default ${DEFAULT_PORT})`),
  host: option(z.string().check(z.minLength(1)), `The address to listen on (default ${DEFAULT_HOST})`),
});

/** Not flags, since other users of the machine can read those. */
const ENVIRONMENT_HELP = `
Environment:
  CONTEXT_LEDGER_TOKEN    What clients have to present
  CONTEXT_LEDGER_API_KEY  A key to send upstream in place of the client's. It needs a token
  AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_SESSION_TOKEN
                          Sign requests to Bedrock`;

/** `console.log` takes twice as long. Lines that nobody reads would pile up in memory. */
function log(entry: LogEntry): void {
  if (process.stdout.writableLength < MOST_UNREAD_LOG_BYTES) print(JSON.stringify(entry));
  else if (!hasDroppedLines) {
    hasDroppedLines = true;
    note("warning: the log is not being read, so lines are left out of it");
  }
}

/** Other commands end with their reader. Agents depend on this one, which can do without its log. */
function outliveTheLog(): void {
  process.stdout
    .removeAllListeners("error")
    .on("error", () => undefined)
    .once("error", ({ code }: NodeJS.ErrnoException) => note(`warning: the log can't be written (${code})`));
}

async function serve(_flags: unknown, command: Command): Promise<void> {
  const { host = DEFAULT_HOST, port = DEFAULT_PORT } = readFlags(command, serveFlags);
  const { compileQuickly, keepHeapSmall } = await import("../../gateway/node/v8-flags.ts");
  keepHeapSmall();
  compileQuickly();
  const [options, { createNodeGateway }, { listen }, { warmUp }] = await Promise.all([
    import("../gateway/options.ts").then(({ serveOptions }) => serveOptions(command)),
    import("../../gateway/node/gateway.ts"),
    import("../../node/listen.ts"),
    import("../gateway/warm-up.ts"),
  ]);
  outliveTheLog();
  warmUp(options.engine);
  const { url, close } = await listen(createNodeGateway({ ...options, log }), host, port);
  const names = Object.keys(options.upstreams ?? {}).map((name) => `/${name}`);
  const details = `${options.shadow ? " in shadow mode" : ""}${names.length > 0 ? ` for ${names.join(", ")}` : ""}`;
  note(`listening on ${url}${details} (savings at ${url}/context-ledger/)`);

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
  addOptionFlags(addFlags(addFlags(command, gatewayConfigSchema), serveFlags)).action(serve);
}
