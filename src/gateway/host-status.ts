import type { Context } from "hono";

/** An `onError` that throws never answers, and the server then sends 500. */
const LONGEST_WAIT_MS = 5000;

/**
 * The status that the application will answer with, for an error that is about to be thrown to it. Hono gives a
 * middleware no way to call `onError`, so this waits for the context to be finalized.
 */
export function statusAfterError(context: Context, error: unknown): Promise<number> {
  // Hono shows `onError` nothing else.
  if (!(error instanceof Error)) return Promise.resolve(500);
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, LONGEST_WAIT_MS, 500);
    Object.defineProperty(context, "finalized", {
      get: () => false,
      set(value: boolean) {
        Object.defineProperty(context, "finalized", { value, writable: true });
        clearTimeout(timer);
        resolve(context.res.status);
      },
    });
  });
}
