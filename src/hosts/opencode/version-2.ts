import {
  RECALL_TOOL_DESCRIPTION,
  RECALL_TOOL_NAME,
  type RecallRequest,
  recallRequestJsonSchema,
} from "../../compact/recall.ts";
import { asRecord } from "../../transcript/json.ts";
import { readOpenCode2Messages } from "../../transcript/logs/opencode.ts";
import type { Transcript } from "../../transcript/transcript.ts";
import { describeFailure } from "../failure.ts";
import { hostPacket } from "../host-packet.ts";
import { recallFrom } from "../recall-tool.ts";
import { Archive, type Storage } from "./archive.ts";
import { briefing, FALLBACK } from "./mode.ts";
import { readSettings, type Settings } from "./options.ts";

interface CompactionEvent {
  readonly sessionID: string;
  messages: { readonly id?: string; readonly role: string; readonly content: readonly object[] }[];
  result?: { summary: string };
}

interface HostTool {
  readonly name: string;
  readonly description: string;
  readonly input: object;
  readonly options: { codemode: boolean };
  execute(request: RecallRequest, context: { sessionID: string }): Promise<{ content: string }>;
}

/** The part of OpenCode 2's plugin context that is used. */
export interface Version2Context {
  readonly options?: object;
  readonly location: { readonly directory: string };
  readonly storage: Storage;
  readonly event: { subscribe(options: { signal: AbortSignal }): AsyncIterable<{ type: string; data?: unknown }> };
  readonly tool: { transform(edit: (tools: { add(tool: HostTool): void }) => void): Promise<unknown> };
  readonly session: {
    context(request: { sessionID: string }): Promise<readonly unknown[]>;
    hook(name: "compaction", listener: (event: CompactionEvent) => Promise<void>): Promise<unknown>;
  };
}

function warn(error: unknown, consequence: string = FALLBACK): undefined {
  console.warn(`context-ledger: ${describeFailure(error, consequence)}`);
}

async function forgetDeletedSessions(host: Version2Context, archive: Archive, signal: AbortSignal): Promise<void> {
  for await (const { type, data } of host.event.subscribe({ signal })) {
    if (type === "session.deleted") await archive.forget(String(asRecord(data).sessionID));
  }
}

/** Gives the function that stops the plugin. */
export async function startVersion2(host: Version2Context, given: unknown): Promise<(() => void) | undefined> {
  const settings: Settings | undefined = await readSettings(host.location.directory, given).catch(warn);
  if (settings === undefined) return undefined;
  const { mode, options } = settings;
  const archive = new Archive(host.storage);

  async function transcriptOf(sessionID: string): Promise<Transcript> {
    const history = await archive.wholeHistory(sessionID, await host.session.context({ sessionID }));
    return readOpenCode2Messages([{ type: "location-switched", location: host.location }, ...history]);
  }

  async function compact(event: CompactionEvent): Promise<void> {
    const { sessionID } = event;
    const visible = await host.session.context({ sessionID });
    await archive.file(sessionID, visible);
    const packet = hostPacket(await transcriptOf(sessionID), options);
    if (mode === "summary") {
      event.result = { summary: packet };
      return;
    }
    // OpenCode asks the model to update its last summary, so that one stays.
    const { type, id } = asRecord(visible[0]);
    const kept = event.messages.filter((message) => mode === "augment" || (type === "compaction" && message.id === id));
    event.messages = [...kept, { role: "user", content: [{ type: "text", text: briefing(packet) }] }];
  }

  await host.session.hook("compaction", (event) => compact(event).catch(warn));
  await host.tool.transform((tools) =>
    tools.add({
      name: RECALL_TOOL_NAME,
      description: RECALL_TOOL_DESCRIPTION,
      input: recallRequestJsonSchema(),
      // Otherwise the model could reach it only from a script.
      options: { codemode: false },
      execute: async (request, { sessionID }) => ({
        content: (await recallFrom(() => transcriptOf(sessionID), request, options)).text,
      }),
    }),
  );

  const running = new AbortController();
  forgetDeletedSessions(host, archive, running.signal).catch((error) => {
    if (!running.signal.aborted) warn(error, "The history of deleted sessions stays in the plugin's storage.");
  });
  return () => running.abort();
}
