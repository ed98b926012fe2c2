import { type Command, Option } from "commander";
import { ContextLedgerError } from "../../errors.ts";
import type { LogEntry } from "../../gateway/report.ts";
import type { Row } from "../../gateway/savings/tally.ts";
import { resolveGatewayConfig } from "../config.ts";
import { gatewayConfigSchema } from "../config-schema.ts";
import { addFlags } from "../flags.ts";
import { note, print, printJson } from "../terminal.ts";

const WIDE_ENOUGH = 400;

/** One conversation may have gone through several instances, so the logs are merged by time. */
async function tallyLogs(paths: readonly string[], command: Command): Promise<Row[]> {
  const [{ readGatewayLog }, { priceList }, { Tally }] = await Promise.all([
    import("../gateway/read-logs.ts"),
    import("../../gateway/savings/prices.ts"),
    import("../../gateway/savings/tally.ts"),
  ]);
  const tally = new Tally(priceList((await resolveGatewayConfig(command)).prices));
  const logs: LogEntry[][] = [];
  for (const path of new Set(paths)) {
    const { entries, damaged } = await readGatewayLog(path);
    if (damaged > 0) note(`warning: ${path}: lines that are torn, or have a wrong field, were left out (${damaged})`);
    else if (entries.length === 0) note(`warning: ${path} holds no line of a gateway's log`);
    logs.push(entries);
  }
  const entries = logs.flat().sort((first, second) => Date.parse(first.time) - Date.parse(second.time));
  if (entries.length === 0)
    throw new ContextLedgerError(
      "unrecognised-input",
      "Nothing to report. Give what serve printed, with one JSON object a line",
    );
  for (const entry of entries) tally.add(entry);
  return tally.rows;
}

async function report(paths: string[], flags: { json?: boolean; html?: boolean }, command: Command): Promise<void> {
  const rows = await tallyLogs(paths, command);
  if (flags.html) return print((await import("../../gateway/savings/page.ts")).reportPage(rows, { live: false }));
  const { COLUMNS, remarksOn, savedOf } = await import("../../gateway/savings/columns.ts");
  const total = (await import("../../gateway/savings/tally.ts")).sumOf(rows);
  if (flags.json)
    return printJson({
      rows: rows.map((row) => ({ ...row, saved: savedOf(row) })),
      total: { ...total, saved: savedOf(total) },
    });

  const { table } = await import("../table.ts");
  const columns = [
    { title: "Day (UTC)", cell: ({ day }: Row) => day },
    { title: "Model", cell: ({ model }: Row) => model },
    ...COLUMNS.map(([title, cell]) => ({ title, cell, alignRight: true })),
  ];
  print(table(columns, [...rows, { ...total, day: "Total", model: "" }], WIDE_ENOUGH));
  print(["", ...remarksOn(total)].join("\n"));
}

export function addReportCommand(program: Command): void {
  const command = program
    .command("report")
    .description("Add up what a gateway's requests cost and saved, by day and model")
    .argument("<log...>", "What serve printed, gzipped or not; - is standard input")
    .option("--json", "Print the figures as JSON")
    .addOption(new Option("--html", "Print them as a web page").conflicts("json"))
    .option("--config <file>", "Read prices from this file, not ./context-ledger.json");
  addFlags(command, gatewayConfigSchema, ["prices"]).action(report);
}
