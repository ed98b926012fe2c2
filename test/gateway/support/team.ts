import { onTestFinished } from "vitest";
import { createGateway, type GatewayOptions, type LogEntry } from "../../../src/gateway/index.ts";
import { createNodeGateway } from "../../../src/gateway/node/gateway.ts";
import { fromFetchHandler } from "../../../src/http/web.ts";
import { listen } from "../../../src/node/listen.ts";
import { crates } from "../../hosts/support.ts";
import type { Turn } from "../../support/conversation.ts";
import { AWS } from "../../support/providers/aws.ts";
import type { Reply } from "../../support/providers/replies.ts";
import { type MockProviderOptions, startMockProvider } from "../../support/providers/server.ts";
import type { Sdk } from "./sdks.ts";

/** Files read one after another, far past the trigger below. The needle lies in the first. */
export const reading = (files = 9): Turn[] => [
  { role: "user", text: "Find out why the shipment report is wrong." },
  ...Array.from({ length: files }, (_, at): Turn => {
    const call = { id: `old_${at}`, name: "read", input: { path: `crates-${at + 1}.txt` }, result: crates(at + 1) };
    return { role: "agent", calls: [call] };
  }),
];

let callsMade = 0;
export const call = (name: string, input: object) => ({ id: `call_${++callsMade}`, name, input });
export const recallCall = (input: object = { query: "zeppelin" }) => call("ledger_recall", input);

/** A strict mock that follows a script, a gateway on each platform before it, and an agent that asks them in turn. */
export async function startTeam(
  sdk: Sdk,
  script: Reply[] | MockProviderOptions["reply"],
  {
    streams = false,
    oneInstance = false,
    turns = reading(),
    mock = {} as MockProviderOptions,
    ...options
  }: Partial<GatewayOptions> & {
    streams?: boolean;
    oneInstance?: boolean;
    turns?: Turn[];
    mock?: MockProviderOptions;
  } = {},
) {
  const reply = Array.isArray(script) ? () => script.shift() ?? { text: "Done." } : script;
  const provider = await startMockProvider({ reply, caches: true, ...mock });
  const log: LogEntry[] = [];
  const usual = { upstream: provider.url, trigger: 19_000, budget: 6000, aws: AWS };
  const settings = { ...usual, ...options, log: (entry: LogEntry) => log.push(entry) };
  const handlers = [createNodeGateway(settings), fromFetchHandler(createGateway(settings).fetch)];
  const instances = await Promise.all(handlers.map((handler) => listen(handler, "127.0.0.1", 0)));
  onTestFinished(async () => {
    for (const { close } of instances) close();
    await provider.close();
  });

  const request = sdk.request(turns);
  let asked = 0;
  /** One request. Its answer joins the history, with a result for each call or else the user's next words. */
  async function step(result = "It is fine.") {
    const said = await sdk.ask(instances[oneInstance ? 0 : asked++ % 2]?.url as string, request, streams);
    request[sdk.key].push(
      ...said.entries,
      ...(said.calls.length > 0 ? sdk.results(said.calls, result) : [sdk.user("Go on.")]),
    );
    return said;
  }
  return { request, step, log, seen: provider.requests, urls: instances.map(({ url }) => url) };
}
