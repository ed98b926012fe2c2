import { readdirSync, readFileSync } from "node:fs";
import { type Passage, Voice } from "../src/bindings/engine.ts";
import { readLog } from "../src/node/index.ts";
import { sampleRequest } from "../src/sample/sample.ts";
import { readTranscript } from "../src/transcript/read.ts";
import type { Message, Part, Transcript } from "../src/transcript/transcript.ts";

export interface Input {
  readonly name: string;
  readonly passages: readonly Passage[];
  readonly bytes: number;
}

function passagesOfPart(part: Part, role: Message["role"], age: number): Passage[] {
  switch (part.type) {
    case "opaque":
      return [];
    case "result":
      return [{ text: part.text, voice: Voice.result, age }];
    case "call":
      return Object.values(typeof part.input === "object" ? { ...part.input } : [part.input])
        .filter((value) => typeof value === "string")
        .map((text) => ({ text, voice: Voice.call, age }));
    default:
      return [{ text: part.text, voice: role === "assistant" ? Voice.agent : Voice.user, age }];
  }
}

function passagesOf({ messages }: Transcript): Passage[] {
  return messages.flatMap(({ parts, role }, index) =>
    parts.flatMap((part) => passagesOfPart(part, role, messages.length - index)),
  );
}

function inputOf(name: string, passages: Passage[]): Input {
  return { name, passages, bytes: passages.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0) };
}

export async function fileInput(path: string): Promise<Input> {
  return inputOf(path, passagesOf(await readLog(path)));
}

/** The demo's conversation, after an agent has read this project's source: real code, and nothing repeated to fill. */
export function generatedInput(): Input {
  const source = new URL("../src/", import.meta.url);
  const reads = readdirSync(source, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts") && !file.includes("generated"))
    .sort()
    .map((file, age) => ({ text: readFileSync(new URL(file, source), "utf8"), voice: Voice.result, age }));
  return inputOf("generated conversation", [...reads, ...passagesOf(readTranscript(sampleRequest()))]);
}
