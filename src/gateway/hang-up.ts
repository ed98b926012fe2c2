/**
 * Rejects as soon as the client hangs up. A Worker is dropped right after its signal, so what waited for the network
 * to fail would never be logged.
 */
export function untilHangUp<Result>(pending: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(signal.reason);
    signal.addEventListener("abort", giveUp);
    pending.then(resolve, reject).finally(() => signal.removeEventListener("abort", giveUp));
  });
}
