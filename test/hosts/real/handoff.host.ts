// One task goes round all the agents. With HANDOFF_PAIRS=all, each agent also hands it to each of the others.
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { RECALL_TOOL_DESCRIPTION } from "../../../src/compact/recall/tool.ts";
import { installedPackage } from "../../support/packed.ts";
import { type Received, startMockProvider } from "../../support/providers/server.ts";
import { PROMPT, RULE, write } from "../support.ts";
import { AGENTS, type Agent, NAMES, sandboxForAll } from "./every-agent.ts";
import { executableOf } from "./install.ts";

const TOOL_WORDS = RECALL_TOOL_DESCRIPTION.slice(0, 40);

async function startProject() {
  let steps: ((request: Received) => { name: string; input: unknown })[] = [];
  let requests: Received[] = [];
  let patience = 20;
  let running: Agent;
  const pause = () => AGENTS[running].run(`sleep 1 # ${patience}`);
  const provider = await startMockProvider({
    reply(request) {
      if (!request.body.tools?.length) return { text: "A title" };
      // OpenCode 2 starts its first turn before its servers have connected, and a mock answers at once.
      const awaitsTool = request.text.includes("tool gives the original") && !request.text.includes(TOOL_WORDS);
      const call = awaitsTool && patience-- > 0 ? pause() : steps[requests.push(request) - 1]?.(request);
      return call ? { calls: [{ id: `call_${provider.requests.length}`, ...call }] } : { text: "Done." };
    },
  });
  onTestFinished(() => provider.close());
  const sandbox = sandboxForAll(provider.url);
  const { command } = await installedPackage();
  const { PATH } = sandbox.env;
  const folderFor = (agent: Agent) => join(sandbox.home, agent);
  for (const agent of NAMES) {
    mkdirSync(folderFor(agent));
    symlinkSync(AGENTS[agent].path?.() ?? executableOf(agent), join(folderFor(agent), AGENTS[agent].program));
  }
  let openCode: Agent = "opencode-1";

  /** The agent reads a file that holds a word of its own, too deep for any packet, and then takes `further` steps. */
  function prepare(agent: Agent, word: string, ...further: typeof steps) {
    const lines = Array.from(
      { length: 200 },
      (_, at) => `crate ${at} holds ${at === 137 ? `${word} gaskets` : "parts"}`,
    );
    const name = `crates-${provider.requests.length}.txt`;
    write(join(sandbox.project, name), lines.join("\n"));
    [steps, requests] = [[() => AGENTS[agent].run(`cat ${name}`), ...further], []];
    running = agent;
    if (agent.startsWith("opencode")) openCode = agent;
    sandbox.env.PATH = `${folderFor(agent)}:${folderFor(openCode)}:${PATH}`;
  }

  async function begin(agent: Agent, word: string) {
    prepare(agent, word);
    const { program, args } = AGENTS[agent];
    await sandbox.run(program, ...args, ...(agent === "gemini" ? ["--prompt"] : []), PROMPT);
  }

  /** The first that the picker offers. */
  async function newestLog() {
    const { stderr } = await sandbox.run(command, "handoff", "--print").catch((error) => ({ stderr: error.message }));
    return /^1 .*shipment report.*\n +(.+)/m.exec(stderr)?.[1] ?? expect.fail(stderr);
  }

  async function handOver(log: string, to: Agent, word: string, earlierWords: string[]) {
    /** In whichever way the packet says. */
    function recall(text: string, key: string, value: string) {
      const name = /The (\S+) tool gives the original/.exec(text)?.[1];
      return name
        ? { name, input: { pointer: null, query: null, page: null, [key]: value } }
        : AGENTS[to].run(`${/run `(.+?) POINTER/.exec(text)?.[1]} ${value}`);
    }
    prepare(
      to,
      word,
      ({ text }) => recall(text, "pointer", /user \[(\w{7})\]/.exec(text)?.[1] as string),
      ({ text }) => recall(text, "query", "gaskets"),
    );
    await sandbox.run(command, "handoff", log, "--to", to.replace(/-\d$/, ""), "--", ...AGENTS[to].args);
    const [first, read, pointed, searched] = requests.map(({ text }) => text);
    const count = (text: string, words: string) => text.split(words).length - 1;
    expect(first, to).toMatch(/<context-ledger v=\\"1\\">.*git status lists.*Full log: .*<\/context-ledger>/);
    expect(first, to).toContain(RULE);
    expect(count(pointed, RULE), `${to} recalls the first agent's pointer`).toBeGreaterThan(count(read, RULE));
    for (const each of [...earlierWords, word]) {
      const found = count(searched, `${each} gaskets`) - count(pointed, `${each} gaskets`);
      expect(found, `${to} recalls ${each}`).toBeGreaterThan(0);
    }
    expect(provider.requests.flatMap(({ problems }) => problems)).toEqual([]);
  }

  return { begin, newestLog, handOver };
}

const WORDS = ["zeppelin", "trombone", "walrus", "quartz", "marzipan", "gondola"];
const RING: Agent[] = ["claude-code", "codex", "opencode-1", "pi", "gemini", "claude-code"];

it("hands a task round the agents, with the first one's rule and pointer and every log's text", async () => {
  const { begin, newestLog, handOver } = await startProject();
  await begin(RING[0], WORDS[0]);
  for (let at = 1; at < RING.length; at++) await handOver(await newestLog(), RING[at], WORDS[at], WORDS.slice(0, at));
});

if (process.env.HANDOFF_PAIRS === "all") {
  it.each(NAMES)("hands over from %s to each agent", { timeout: 900_000 }, async (from) => {
    const { begin, newestLog, handOver } = await startProject();
    await begin(from, WORDS[0]);
    const log = await newestLog();
    // One version of OpenCode is on PATH at a time.
    const others = NAMES.filter((to) => to === from || AGENTS[to].program !== AGENTS[from].program);
    for (const to of others) await handOver(log, to, WORDS[1], [WORDS[0]]);
  });
}
