import { readFileSync } from "node:fs";
import type { Profiler, Runtime } from "node:inspector";
import { Session } from "node:inspector/promises";
import { evict, type Library } from "./suite/caches.ts";
import { unseen } from "./suite/conversation.ts";
import { bodyOf, wholeJob } from "./suite/job.ts";
import { BUDGET } from "./suite/names.ts";

const WARM_UP_ROUNDS = 4;
const ROUNDS = 12;
const SAMPLE_MICROSECONDS = 250;

export interface Stage {
  readonly name: string;
  /** Of the whole job, from 0 to 1. */
  readonly share: number;
}

/** The first that matches names the stage. Other code goes by its folder. */
const NAMED_STAGES: readonly (readonly [place: RegExp, name: string])[] = [
  [/^src\/bindings\/wasm\/json/, "Finding and parsing entries"],
  [/^src\/bindings\/wasm\/count/, "Counting tokens, in the kernel"],
  [/^src\/bindings\/wasm\/(?:scan|echoes|rank)/, "Scan and score, in the kernel"],
  [/\(garbage collector\)$/, "Garbage collection"],
];
const FOLDER = /^src\/(?!bindings|transcript\/(?:exact-)?json)[\w-]+\//;

const linesByUrl = new Map<string, string[]>();

/** The bundler puts a comment with the source's path ahead of each module. */
function sourceOf({ url, lineNumber }: Runtime.CallFrame): string {
  if (!url.startsWith("file:")) return "";
  const lines = linesByUrl.get(url) ?? readFileSync(new URL(url), "utf8").split("\n");
  linesByUrl.set(url, lines);
  return lines.findLast((line, index) => index <= lineNumber && line.startsWith("// src/"))?.slice(3) ?? "";
}

/** Nothing for a built-in, the kernel or a shared helper, whose time is its caller's. */
function stageOf(frame: Runtime.CallFrame): string | undefined {
  const place = `${sourceOf(frame)} ${frame.functionName}`;
  const folder = FOLDER.exec(place)?.[0];
  return NAMED_STAGES.find(([pattern]) => pattern.test(place))?.[1] ?? (folder && `\`${folder}\``);
}

function addSamples({ nodes }: Profiler.Profile, samples: Map<string, number>): void {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const visit = (node: Profiler.ProfileNode | undefined, callerStage?: string): void => {
    if (node === undefined) return;
    const stage = stageOf(node.callFrame) ?? callerStage;
    if (stage !== undefined) samples.set(stage, (samples.get(stage) ?? 0) + (node.hitCount ?? 0));
    for (const child of node.children ?? []) visit(byId.get(child), stage);
  };
  visit(nodes[0]);
}

/** Where a cold job's time goes, from V8's sampling profiler. The largest stage is first. */
export async function profileStages(library: Library, body: string): Promise<Stage[]> {
  const session = new Session();
  session.connect();
  await session.post("Profiler.enable");
  await session.post("Profiler.setSamplingInterval", { interval: SAMPLE_MICROSECONDS });
  const samples = new Map<string, number>();
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
    const request = bodyOf(unseen(JSON.parse(body)));
    evict(library, "wasm");
    await session.post("Profiler.start");
    wholeJob(library, request, { budget: BUDGET });
    const { profile } = await session.post("Profiler.stop");
    if (round >= 0) addSamples(profile, samples);
  }
  const total = [...samples.values()].reduce((sum, count) => sum + count, 0);
  return Array.from(samples, ([name, count]) => ({ name, share: count / total })).sort((a, b) => b.share - a.share);
}
