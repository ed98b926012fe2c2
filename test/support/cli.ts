import { vi } from "vitest";
import { run } from "../../src/cli/program.ts";

/** Runs a command line in this process, and gives what a shell would see. */
export async function cli(...commandLine: string[]) {
  const seen = { stdout: "", stderr: "", exitCode: 0 };
  const spies = (["stdout", "stderr"] as const).map((stream) =>
    vi.spyOn(process[stream], "write").mockImplementation((text) => {
      seen[stream] += text;
      return true;
    }),
  );
  try {
    await run(commandLine);
    return { ...seen, exitCode: Number(process.exitCode ?? 0) };
  } finally {
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
  }
}
