import { NOTE_REQUEST } from "../../compact/note.ts";
import {
  RECALL_TOOL_DESCRIPTION,
  RECALL_TOOL_NAME,
  type RecallRequest,
  recallRequestJsonSchema,
} from "../../compact/recall/tool.ts";
import { asRecord, asText } from "../../transcript/json.ts";
import type { Transcript } from "../../transcript/transcript.ts";
import { describeFailure } from "../failure.ts";
import { hostPacket } from "../host-packet.ts";
import { recallFrom } from "../recall-tool.ts";
import { Archive, type Storage } from "./archive.ts";
import { briefing, FALLBACK } from "./mode.ts";
import { notePlaces, version2NoteTrigger } from "./note.ts";
import { readSettings, type Settings } from "./options.ts";
import { readOpenCode2Messages } from "./read.ts";

interface HostMessage {
  readonly id?: string;
  readonly role: string;
  readonly content: readonly object[];
}

interface CompactionEvent {
  readonly sessionID: string;
  readonly model?: ModelName;
  messages: HostMessage[];
  result?: { summary: string };
}

interface ModelName {
  readonly id: string;
  readonly providerID: string;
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
  readonly model: { list(): Promise<{ data: readonly (ModelName & { limit?: unknown })[] }> };
  readonly event: { subscribe(options: { signal: AbortSignal }): AsyncIterable<{ type: string; data?: unknown }> };
  readonly tool: { transform(edit: (tools: { add(tool: HostTool): void }) => void): Promise<unknown> };
  readonly session: {
    context(request: { sessionID: string }): Promise<readonly unknown[]>;
    synthetic(note: { sessionID: string; text: string; description: string; resume: boolean }): Promise<unknown>;
    hook(
      name: "compaction" | "context" | "generate",
      listener: (event: CompactionEvent) => Promise<void>,
    ): Promise<unknown>;
  };
}

/** OpenCode 2 shows no output of a plugin, so a warning goes into the session, where the model sees it too. */
async function onCompaction(host: Version2Context, listener: (event: CompactionEvent) => Promise<void>): Promise<void> {
  const warned = new Set<string>();
  await host.session.hook("compaction", (event) =>
    listener(event).catch((error) => {
      const { sessionID } = event;
      if (warned.has(sessionID)) return;
      warned.add(sessionID);
      const text = `context-ledger: ${describeFailure(error, FALLBACK)}`;
      host.session.synthetic({ sessionID, text, description: text, resume: false }).catch(() => console.warn(text));
    }),
  );
}

async function placesOfNotes(
  host: Version2Context,
  { sessionID, model, messages }: CompactionEvent,
  visible?: readonly unknown[],
): Promise<number[]> {
  const [{ data: models }, stored] = await Promise.all([
    host.model.list(),
    visible ?? host.session.context({ sessionID }),
  ]);
  const limit = models.find(({ id, providerID }) => id === model?.id && providerID === model.providerID)?.limit;
  const usage = new Map(stored.map(asRecord).map(({ id, tokens }) => [id, tokens]));
  const turns = messages.map(({ id, role }) => ({ role, tokens: usage.get(id) }));
  return notePlaces(turns, version2NoteTrigger(limit));
}

/**
 * OpenCode stores no request for a note, so whatever sends the history has to repeat those that were answered. Otherwise
 * the cache is lost, and a provider refuses the thinking after them. Only the agent is asked anew.
 * @param visible The session's stored messages, where they have been fetched already.
 */
async function askForNotes(
  host: Version2Context,
  event: CompactionEvent,
  which: "all" | "answered",
  visible?: readonly unknown[],
): Promise<void> {
  // Without a note the packet is still whole, so a failure here is no cause for a warning.
  const places = await placesOfNotes(host, event, visible).catch(() => []);
  for (const place of places.filter((each) => which === "all" || each < event.messages.length))
    event.messages.splice(place, 0, { role: "user", content: [{ type: "text", text: NOTE_REQUEST }] });
}

/**
 * Short of room, OpenCode cuts the summariser's input off at the id of a recent turn, and the packet comes after that.
 * Where it finds no such id, it shortens the oldest tool output instead.
 */
function withoutId({ id: _id, ...message }: HostMessage): HostMessage {
  return message;
}

async function forgetDeletedSessions(host: Version2Context, archive: Archive, signal: AbortSignal): Promise<void> {
  for await (const { type, data } of host.event.subscribe({ signal })) {
    if (type === "session.deleted") await archive.forget(asText(asRecord(data).sessionID));
  }
}

async function attach(host: Version2Context, { mode, options }: Settings): Promise<() => void> {
  const archive = new Archive(host.storage);

  async function transcriptOf(sessionID: string, visible?: readonly unknown[]): Promise<Transcript> {
    const history = await archive.wholeHistory(sessionID, visible ?? (await host.session.context({ sessionID })));
    return readOpenCode2Messages([{ type: "location-switched", location: host.location }, ...history]);
  }

  async function compact(event: CompactionEvent): Promise<void> {
    const { sessionID } = event;
    const visible = await host.session.context({ sessionID });
    // Before anything else can fail, since OpenCode's own compaction needs them too.
    if (options.note !== false) await askForNotes(host, event, "answered", visible);
    await archive.file(sessionID, visible);
    const packet = await hostPacket(await transcriptOf(sessionID, visible), options);
    if (mode === "summary") {
      event.result = { summary: packet };
      return;
    }
    // OpenCode asks the model to update its last summary, so that one stays.
    const { type, id } = asRecord(visible[0]);
    const kept = event.messages.flatMap((message) => {
      if (type === "compaction" && message.id === id) return message;
      return mode === "augment" ? withoutId(message) : [];
    });
    event.messages = [...kept, { role: "user", content: [{ type: "text", text: briefing(packet) }] }];
  }

  await onCompaction(host, compact);
  if (options.note !== false) {
    await host.session.hook("context", (event) => askForNotes(host, event, "all"));
    // A side question, such as `/btw`.
    await host.session.hook("generate", (event) => askForNotes(host, event, "answered"));
  }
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
    if (!running.signal.aborted)
      console.warn(`context-ledger: ${describeFailure(error, "Deleted sessions stay on file.")}`);
  });
  return () => running.abort();
}

/** Gives the function that stops the plugin. Wrong options are reported when a session first needs them. */
export function startVersion2(host: Version2Context, given: unknown): Promise<(() => void) | undefined> {
  return readSettings(host.location.directory, given).then(
    (settings) => attach(host, settings),
    async (error) => void (await onCompaction(host, () => Promise.reject(error))),
  );
}
