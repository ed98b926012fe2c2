import { spawn } from "node:child_process";
import { once } from "node:events";
import { openSync, symlinkSync } from "node:fs";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { NOTE_REQUEST } from "../../../src/compact/note.ts";
import { installedPackage } from "../../support/packed.ts";
import type { Reply } from "../../support/providers/replies.ts";
import { promptOf, type Received, startMockProvider } from "../../support/providers/server.ts";
import { crates, NEEDLE, write } from "../support.ts";
import type { Sandbox } from "./sandbox.ts";
import { type Call, conversationOf, packetsIn, stringsIn } from "./story.ts";

const CUTS = 3;
const FILES = 80;
/** Dollars for a million tokens. */
const PRICE = { input: 4, output: 20, cacheRead: 0.4, cacheWrite: 5 };

const RULES = Array.from({ length: 51 }, (_, at) => `- Shelf ${at} is counted on day ${at * 3}, by team ${at % 7}.`);
const SKILLS = Array.from({ length: 6 }, (_, at) => [
  `stocktake-${at}`,
  `Reconciles aisle ${at} with the delivery notes`,
]);

export interface GatewayHost {
  instructionFile: string;
  skillFolder: string;
  shell(command: string): Call;
  /** Runs the host to its end against this base URL, and gives what it printed. */
  run(url: string): Promise<{ stdout: string }>;
}

/** Files of about 5,000 tokens, which no host shortens. */
export function writeStock({ project }: Sandbox) {
  for (let file = 0; file < FILES; file++)
    write(join(project, `stock-${file}.txt`), `${crates(2 * file + 1)}\n${crates(2 * file + 2)}`);
}

async function startServe(sandbox: Sandbox, upstream: string, log: string) {
  const gateway = spawn((await installedPackage()).command, ["serve", "--upstream", upstream, "--port", "0"], {
    cwd: sandbox.home,
    env: sandbox.env,
    stdio: ["ignore", openSync(log, "w"), "pipe"],
  });
  onTestFinished(() => void gateway.kill("SIGKILL"));
  const [line] = await Promise.race([once(gateway.stderr as NodeJS.ReadableStream, "data"), once(gateway, "exit")]);
  return /listening on (\S+)/.exec(String(line))?.[1] as string;
}

/** Gives each request to the next instance. */
async function startBalancer(urls: string[]) {
  let served = 0;
  const server = createServer((incoming, outgoing) => {
    const { method, headers, url } = incoming;
    const call = request(`${urls[served++ % urls.length]}${url}`, { method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    incoming.pipe(call).on("error", () => outgoing.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Reads until the third cut, and writes a note whenever it is asked to. Then it recalls, in each way that it can. */
function storyteller(shell: GatewayHost["shell"], agent: Received[]) {
  const wasAsked = new Set<number>();
  const recall = (query: string) => ({ name: "ledger_recall", input: { query } });
  const ending: { text?: string; calls: Call[] }[] = [
    { text: "I need an old line.", calls: [recall("zeppelin")] },
    { calls: [shell("echo one")] },
    { calls: [recall("crate 412"), shell("echo two")] },
    { calls: [shell("echo three")] },
    { calls: [recall("crate 731")] },
    { text: "It was the gaskets.", calls: [] },
  ];
  return (received: Received): Reply => {
    if (!received.body.tools?.length) return { text: "A title" };
    if (agent.push(received) > FILES) return { text: "There were too few cuts." };
    const cuts = new Set(agent.flatMap(packetsIn)).size;
    const { text, calls } = (cuts >= CUTS && ending.shift()) || { calls: [shell(`cat stock-${agent.length - 1}.txt`)] };
    const isAsked =
      promptOf(received.body).slice(-2).join().includes(JSON.stringify(NOTE_REQUEST).slice(1, -1)) &&
      !wasAsked.has(cuts);
    if (isAsked) wasAsked.add(cuts);
    const note = `<ledger-note>\nGoal: mend the report\nNext: read on after stretch ${cuts}\n</ledger-note>`;
    const ids = calls.map((call, at) => ({ id: `call_${agent.length}_${at}`, ...call }));
    return { thinking: `Step ${agent.length}.`, text: isAsked ? note : text, calls: ids };
  };
}

/** One long run of a real host behind two gateways with default settings. */
export async function expectWholeStory(sandbox: Sandbox, host: GatewayHost) {
  writeStock(sandbox);
  write(join(sandbox.project, host.instructionFile), `# Stockroom\n\n${RULES.join("\n")}\n`);
  for (const [name, description] of SKILLS)
    write(
      join(sandbox.project, host.skillFolder, name, "SKILL.md"),
      `---\nname: ${name}\ndescription: ${description}\n---\nCount.\n`,
    );
  const agent: Received[] = [];
  const provider = await startMockProvider({ reply: storyteller(host.shell, agent), caches: true });
  onTestFinished(provider.close);
  const logs = [0, 1].map((instance) => join(sandbox.home, `gateway-${instance}.log`));
  const url = await startBalancer(await Promise.all(logs.map((log) => startServe(sandbox, provider.url, log))));
  const { stdout } = await host.run(url);

  expect(provider.requests.flatMap(({ problems }) => problems)).toEqual([]);
  expect(stdout).toContain("It was the gaskets.");
  const linesOf = ({ body }: Received) => stringsIn(body).join("\n").split("\n");
  const listed = linesOf(agent[0]).filter((line) => SKILLS.flat().some((words) => line.includes(words)));
  expect(listed.length).toBeGreaterThanOrEqual(SKILLS.length);
  const lost = agent.map(linesOf).flatMap((lines) => [...RULES, ...listed].filter((line) => !lines.includes(line)));
  expect(lost).toEqual([]);

  const packets = [...new Set(agent.flatMap(packetsIn))];
  expect(packets.map((packet) => /after stretch (\d)/.exec(packet)?.[1])).toEqual(["0", "1", "2"]);
  const prompts = agent.map(({ body }) => promptOf(body));
  const breaks = prompts.flatMap((prompt, at) =>
    prompts[at - 1]?.some((entry, index) => entry !== prompt[index]) ? at : [],
  );
  expect(breaks).toEqual(packets.map((packet) => agent.findIndex((each) => packetsIn(each)[0] === packet)));

  const recalled = [NEEDLE, "crate 412 holds", "crate 731 holds"];
  const sights = agent.slice(-6).map((each) => recalled.filter((line) => conversationOf(each).includes(line)).length);
  expect(sights).toEqual([0, 1, 1, 2, 2, 3]);

  const { command } = await installedPackage();
  const report = await sandbox.run(command, "report", "--json", "--prices", JSON.stringify({ "*": PRICE }), ...logs);
  const { total } = JSON.parse(report.stdout);
  const [inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens] = (
    ["inputTokens", "outputTokens", "read", "written"] as const
  ).map((key) => provider.requests.reduce((sum, { bill }) => sum + (bill?.[key] ?? 0), 0));
  const uncached = inputTokens - cacheReadTokens - cacheWriteTokens;
  const bill =
    uncached * PRICE.input +
    outputTokens * PRICE.output +
    cacheReadTokens * PRICE.cacheRead +
    cacheWriteTokens * PRICE.cacheWrite;
  expect(total).toMatchObject({
    inputTokens,
    outputTokens,
    cacheReadTokens,
    cacheWriteTokens,
    cuts: CUTS,
    notes: CUTS,
    recalls: 3,
    retries: 0,
  });
  expect(total.spent).toBeCloseTo(bill / 1e6, 6);
}

/** `context-ledger run`, with the host under the name that its users know. */
export async function runBehindGateway(
  sandbox: Sandbox,
  flags: string[],
  [name, executable]: [string, string],
  ...args: string[]
) {
  const link = join(sandbox.home, name);
  symlinkSync(executable, link);
  return sandbox.run((await installedPackage()).command, "run", ...flags, "--", link, ...args);
}
