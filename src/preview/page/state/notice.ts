import { signal } from "@preact/signals";

/** What went wrong last. It stays until it is dismissed or another conversation opens. */
export const problem = signal<string>();

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function complain(error: unknown, fileName?: string): void {
  const message = messageOf(error);
  problem.value = fileName === undefined ? message : `${fileName}: ${message}`;
}
