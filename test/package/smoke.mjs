// Runs inside a project that has the package installed, in whichever runtime, and prints what it got.
import process from "node:process";
import { buildPacket, compact, countTokens, measureFog, recall } from "context-ledger";
import { readLog } from "context-ledger/node";

const log = await readLog("request.json.gz");
const { text, receipt } = buildPacket(log);
const { status, request } = compact(log, { budget: 3000 });
const results = {
  engine: receipt.engine,
  text,
  events: receipt.events,
  twin: buildPacket(log, { engine: "js" }).text,
  status,
  request,
  hits: recall(log, receipt.events[0].pointer),
  fog: measureFog(request),
  tokens: countTokens("Déjà vu, 税込み 🚧"),
};
console.log(JSON.stringify({ versions: process.versions, results }));
