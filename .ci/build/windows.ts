// The package takes 70 ms to import and adds 108 KB to a Worker, so only its windows are copied into the build.
import { type MatchLogic, waitForUpdate } from "@pydantic/genai-prices";
import { plainName } from "../../src/models/name.ts";

function namesIn(match: MatchLogic): string[] {
  if ("or" in match) return match.or.flatMap(namesIn);
  if ("equals" in match) return [match.equals];
  return "starts_with" in match ? [match.starts_with] : [];
}

/** The maker's figure for each name, or else the median of those who serve the model. */
export async function windowsFile(): Promise<string> {
  const makers = new Map<string, number[]>();
  const resellers = new Map<string, number[]>();
  for (const provider of (await waitForUpdate()) ?? []) {
    const figures = provider.model_match ? makers : resellers;
    for (const { id, match, context_window: window } of provider.models)
      for (const name of new Set([id, ...namesIn(match)].map(plainName)))
        if (window) figures.set(name, [...(figures.get(name) ?? []), window]);
  }
  const median = (windows: number[]): number | undefined => windows.sort((a, b) => a - b)[(windows.length - 1) >> 1];
  const table = Object.fromEntries([...resellers, ...makers].map(([name, windows]) => [name, median(windows)]));
  return `/*! Context windows from @pydantic/genai-prices, MIT licence, © Pydantic Services Inc. */
export const WINDOWS_JSON: string = ${JSON.stringify(JSON.stringify(table))};
`;
}
