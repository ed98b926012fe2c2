import { appendFileSync } from "node:fs";
import { ContextLedgerError } from "../../errors.ts";
import { createNodeGateway } from "../../gateway/node/gateway.ts";
import { exempting } from "../../gateway/node/proxy.ts";
import type { GatewayOptions } from "../../gateway/options.ts";
import type { LogEntry } from "../../gateway/report.ts";
import { counted, dollars, savedOf, whole } from "../../gateway/savings/columns.ts";
import { Meter } from "../../gateway/savings/meter.ts";
import { sumOf, type Totals } from "../../gateway/savings/tally.ts";
import { emptyResponse, type Handler } from "../../http/message.ts";
import { listen } from "../../node/listen.ts";
import { runProgram } from "../../node/run-program.ts";
import { note } from "../terminal.ts";
import { launchOf } from "./agents.ts";
import { awsCredentialsFor } from "./options.ts";

const HOST = "127.0.0.1";

export interface RunChoices {
  /** In place of every provider's URL. */
  readonly upstream?: string;
  readonly logFile?: string;
}

function summaryOf(totals: Totals): string {
  const { requests, cuts, recalls, shadowed, unpriced, spent, withoutGateway, inputTokens, sparedTokens } = totals;
  if (requests === 0) return "No conversation came through the gateway";
  const counts = `${counted(requests, "request")}, ${counted(cuts, "cut")}, ${counted(recalls, "recall")}, ${whole(inputTokens)} input tokens`;
  if (unpriced === requests)
    return `${counts}, and about ${whole(sparedTokens)} spared. For money, give the model's price under "prices" in context-ledger.json`;
  const saved = savedOf(totals);
  const outcome = `${shadowed > 0 ? "would have " : ""}${saved < 0 ? "cost an extra" : "saved about"} ${dollars(Math.abs(saved))}`;
  return `${counts}. Spent ${dollars(spent)} at list prices; the gateway ${outcome} on ${dollars(withoutGateway)}`;
}

/** Runs a program behind a gateway of its own, and gives its exit code. */
export async function runBehindGateway(
  [program = "", ...args]: readonly string[],
  options: GatewayOptions,
  { upstream, logFile }: RunChoices,
): Promise<number> {
  const meter = new Meter(options.prices);
  function log(entry: LogEntry): void {
    meter.add(entry);
    if (logFile) appendFileSync(logFile, `${JSON.stringify(entry)}\n`);
  }
  try {
    if (logFile) appendFileSync(logFile, "");
  } catch (error) {
    throw new ContextLedgerError("unreadable-file", `${logFile} can't be written to (${Object(error).code})`);
  }

  let gateway: Handler | undefined;
  const server = await listen(async (request) => gateway?.(request) ?? emptyResponse(503), HOST, 0);
  try {
    const upstreams: NonNullable<GatewayOptions["upstreams"]> = {};
    const launch = await launchOf(program, args, (key, own) => {
      const name = `to-${key.replace(/_base_url$|\.base_url$|^model_providers\./g, "").replace(/\W/g, "-")}`;
      const url = upstream ?? own;
      upstreams[name] = { url, aws: awsCredentialsFor(url) };
      // Clients differ in whether they add the version, and the gateway counts it once.
      return `${server.url}/${name}${/\/v\d\w*(?=\/?$)/.exec(own)?.[0] ?? ""}`;
    });
    gateway = createNodeGateway({ ...options, upstreams, log });
    const env = { ...exempting(HOST), ...launch.env };
    const code = await runProgram({ program, args: [...(launch.args ?? []), ...args], env });
    note(summaryOf(sumOf(meter.read().rows)));
    return code;
  } finally {
    server.close();
  }
}
