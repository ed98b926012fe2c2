import { compact } from "../compact/compact.ts";
import { readTranscript } from "../input/read.ts";
import { type SampleRequest, sampleRequest } from "../sample/sample.ts";
import { partText } from "../transcript/pointer.ts";
import type { Message } from "../transcript/transcript.ts";
import { type Column, table } from "./table.ts";
import { figure, print } from "./terminal.ts";

const BUDGET = 3000;
const WIDTH = 110;
const MESSAGES_AT_EACH_END = 5;

const COLUMNS: readonly Column<Message | undefined>[] = [
  { title: "#", cell: (message) => String(message?.position.index ?? ""), alignRight: true },
  { title: "ROLE", cell: (message) => message?.role ?? "…" },
  { title: "CONTENT", cell: (message) => message?.parts.map(partText).join(" · ") ?? "" },
];

/** The first and the last messages. A missing row stands for those between. */
function outline(title: string, request: SampleRequest, tokens: number): string {
  const messages = readTranscript(request).messages.filter(({ role }) => role !== "system");
  const ends = [...messages.slice(0, MESSAGES_AT_EACH_END), undefined, ...messages.slice(-MESSAGES_AT_EACH_END)];
  const rows = ends.length < messages.length ? ends : messages;
  return `${title}: ${messages.length} messages, ${figure(tokens)} tokens\n\n${table(COLUMNS, rows, WIDTH)}\n`;
}

const before = sampleRequest();
const { request: after, packet, receipt } = compact(before, { budget: BUDGET });

print(outline("BEFORE", before, receipt.tokensBefore));
print(outline(`AFTER compact(request, { budget: ${BUDGET} })`, after, receipt.tokensAfter));
print(`Message 0 is the packet:\n\n${packet}`);
