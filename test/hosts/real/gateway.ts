import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { expect, onTestFinished } from "vitest";
import { installedPackage } from "../../support/packed.ts";
import { NEEDLE } from "../support.ts";
import type { Sandbox } from "./sandbox.ts";
import { conversationOf, expectOnePacket, packetsIn, type startModel, writeCrates } from "./story.ts";

export const GATEWAY_FILES = Array.from({ length: 16 }, (_, at) => `crates-${at + 1}.txt`);

/** Starts `context-ledger serve` with limits that reading all those files will pass, and gives its address. */
export async function startGateway(sandbox: Sandbox, upstream: string) {
  writeCrates(sandbox, GATEWAY_FILES.length);
  const flags = ["--upstream", upstream, "--port", "0", "--trigger", "40000", "--budget", "25000"];
  const gateway = spawn((await installedPackage()).command, ["serve", ...flags], {
    cwd: sandbox.project,
    env: sandbox.env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  onTestFinished(() => void gateway.kill());
  return new Promise<string>((resolve, reject) => {
    gateway.once("exit", () => reject(new Error("The gateway ended before it listened")));
    createInterface(gateway.stderr).on("line", (line) => {
      const url = /listening on (\S+)/.exec(line)?.[1];
      if (url) resolve(url);
    });
  });
}

/** The host never compacted, the gateway did, and its packet stayed the same from one request to the next. */
export function expectStableCompaction({ agent, summariser }: Awaited<ReturnType<typeof startModel>>) {
  expect(agent).toHaveLength(GATEWAY_FILES.length + 1);
  expect(summariser).toEqual([]);
  expect(conversationOf(agent[1])).toContain(NEEDLE);
  const last = agent[GATEWAY_FILES.length];
  expectOnePacket(last, "crates-1.txt");
  expect(conversationOf(last)).not.toContain(NEEDLE);
  expect(conversationOf(last)).toContain("crate 4799 holds");
  const packets = agent.flatMap(packetsIn);
  expect(new Set(packets).size).toBeLessThanOrEqual(packets.length / 2);
}
