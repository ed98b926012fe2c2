import type { Growth } from "./growth.ts";
import type { Stage } from "./profile.ts";
import type { Times } from "./suite/race.ts";
import type { SuiteTimes } from "./suite/suite.ts";

export type RuntimeTimes = SuiteTimes & { readonly load: Times };

/** All that was measured on one input. */
export interface Results {
  readonly name: string;
  readonly bytes: number;
  readonly messages: number;
  /** By runtime, with Node first. */
  readonly times: Readonly<Record<string, RuntimeTimes>>;
  /** Node's cold race, once in each of several processes. The middle one stands in `times`. */
  readonly coldRaces: readonly Times[];
  /** The same race in a process that has long been running it. */
  readonly settled: Times;
  /** Milliseconds for the cold job in such a process, once it has been idle. */
  readonly afterCollection: number;
  readonly milliseconds: Growth;
  readonly megabytes: Growth;
  readonly stages: readonly Stage[];
}

export function ratio(times: Times | undefined, name: string, base: string): number {
  return Number(times?.[name]) / Number(times?.[base]);
}

/** Two or three digits, which is all that a timing holds. */
export function figure(value: number): string {
  const decimals = value < 1 ? 2 : value < 100 ? 1 : 0;
  return value.toLocaleString("en-US", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}
