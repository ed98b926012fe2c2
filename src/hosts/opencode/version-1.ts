import { NOTE_REQUEST } from "../../compact/note.ts";
import {
  RECALL_TOOL_DESCRIPTION,
  RECALL_TOOL_NAME,
  type RecallRequest,
  recallRequestSchema,
} from "../../compact/recall/tool.ts";
import { ContextLedgerError } from "../../errors.ts";
import { describeFailure } from "../failure.ts";
import { hostPacket } from "../host-packet.ts";
import { recallFrom } from "../recall-tool.ts";
import { briefing, FALLBACK } from "./mode.ts";
import { notePlaces, noteTrigger } from "./note.ts";
import { readSettings, type Settings } from "./options.ts";
import { readOpenCode1Messages } from "./read.ts";

interface HostMessage {
  readonly info: {
    readonly id: string;
    readonly sessionID: string;
    readonly role: string;
    readonly summary?: unknown;
    readonly tokens?: unknown;
    readonly format?: { readonly type: string };
    readonly model?: { readonly providerID: string; readonly modelID: string };
  };
  readonly parts: readonly { readonly type: string; readonly text?: string }[];
}

/** The part of OpenCode 1's plugin input that is used. */
export interface Version1Input {
  readonly directory: string;
  readonly client: {
    readonly session: { messages(request: { path: { id: string } }): Promise<{ data?: HostMessage[] }> };
    readonly config: {
      providers(): Promise<{ data?: { providers: { id: string; models: Record<string, { limit?: unknown }> }[] } }>;
    };
    readonly app: { log(request: { body: { service: string; level: "warn"; message: string } }): Promise<unknown> };
    readonly tui: {
      showToast(request: { body: { title: string; variant: "warning"; message: string } }): Promise<unknown>;
    };
  };
}

interface InSession {
  readonly sessionID: string;
}

export interface Version1Hooks {
  readonly tool?: Record<
    string,
    { description: string; args: object; execute(request: RecallRequest, context: InSession): Promise<string> }
  >;
  "experimental.session.compacting"?(input: InSession, output: { context: string[]; prompt?: string }): Promise<void>;
  "experimental.chat.messages.transform"?(input: unknown, output: { messages: HostMessage[] }): Promise<void>;
  "experimental.text.complete"?(input: InSession, output: { text: string }): Promise<void>;
}

/** A compaction that is under way. */
interface Compaction {
  readonly packet: string;
  /** The messages that it may summarise. Every ordinary request after it holds some other message. */
  readonly earlier: ReadonlySet<string>;
}

/** OpenCode 1 calls the model whatever a plugin does, so in `summary` mode that call is made as small as can be. */
const SMALLEST_PROMPT = "Answer with the single word OK.";

async function askForNote({ config }: Version1Input["client"], messages: HostMessage[]): Promise<void> {
  const user = messages.findLast(({ info }) => info.role === "user")?.info;
  if (!user?.model || user.format?.type === "json_schema") return;
  const { providerID, modelID } = user.model;
  const provider = (await config.providers()).data?.providers.find(({ id }) => id === providerID);
  // The tail that a compaction kept has the usage of before. Ids sort by time.
  const compacted = messages.findLast(({ info }) => info.summary === true)?.info.id ?? "";
  const turns = messages.map(({ info }) => (info.id > compacted ? info : { role: info.role }));
  for (const place of notePlaces(turns, noteTrigger(provider?.models[modelID]?.limit)))
    messages.splice(place, 0, {
      info: { ...user, id: `${user.id}-${place}` },
      parts: [{ type: "text", text: NOTE_REQUEST }],
    });
}

export async function startVersion1({ client, directory }: Version1Input, given: unknown): Promise<Version1Hooks> {
  const underWay = new Map<string, Compaction>();
  /** Sessions whose next request is the summariser's. */
  const summarising = new Set<string>();

  function warn(error: unknown): void {
    const message = describeFailure(error, FALLBACK);
    // Not awaited: OpenCode answers neither until its plugins have started.
    void Promise.allSettled([
      client.app.log({ body: { service: "context-ledger", level: "warn", message: `context-ledger: ${message}` } }),
      client.tui.showToast({ body: { title: "context-ledger", variant: "warning", message } }),
    ]);
  }

  /** All of them, including those that earlier compactions took out of the context. */
  async function messagesOf(id: string): Promise<HostMessage[]> {
    const { data } = await client.session.messages({ path: { id } });
    if (data?.length) return data;
    throw new ContextLedgerError("empty-input", "OpenCode gave no messages for this session");
  }

  const settings: Settings | undefined = await readSettings(directory, given).catch((error) => void warn(error));
  if (settings === undefined) return {};
  const { mode, options } = settings;

  return {
    tool: {
      [RECALL_TOOL_NAME]: {
        description: RECALL_TOOL_DESCRIPTION,
        args: recallRequestSchema.shape,
        execute: async (request, { sessionID }) =>
          (await recallFrom(async () => readOpenCode1Messages(await messagesOf(sessionID)), request, options)).text,
      },
    },

    async "experimental.session.compacting"({ sessionID }, output) {
      underWay.delete(sessionID);
      summarising.add(sessionID);
      try {
        const messages = await messagesOf(sessionID);
        const packet = await hostPacket(readOpenCode1Messages(messages), options);
        if (mode === "augment") return void output.context.push(briefing(packet));
        const request = messages.findLast(({ parts }) => parts.some(({ type }) => type === "compaction"));
        const earlier = new Set(messages.filter((message) => message !== request).map(({ info }) => info.id));
        underWay.set(sessionID, { packet, earlier });
        if (mode === "summary") output.prompt = SMALLEST_PROMPT;
      } catch (error) {
        warn(error);
      }
    },

    // This runs before ordinary requests too, and only changes made in place count.
    async "experimental.chat.messages.transform"(_input, { messages }) {
      const first = messages[0]?.info;
      if (!first) return;
      const isSummariser = summarising.delete(first.sessionID);
      const { packet = "", earlier } = underWay.get(first.sessionID) ?? {};
      if (!earlier || messages.some(({ info }) => !earlier.has(info.id))) {
        underWay.delete(first.sessionID);
        // Without a note the packet is still whole, so a failure here is no cause for a warning.
        if (!isSummariser && options.note !== false) await askForNote(client, messages).catch(() => {});
        return;
      }
      messages.length = 0;
      if (mode === "replace")
        messages.push({ info: { ...first, role: "user" }, parts: [{ type: "text", text: briefing(packet) }] });
    },

    async "experimental.text.complete"({ sessionID }, output) {
      if (mode === "summary") output.text = underWay.get(sessionID)?.packet ?? output.text;
    },
  };
}
