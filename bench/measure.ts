/** Does what must stay off the clock, such as emptying a cache, and returns the work to time. */
export type Contender = () => () => unknown;

const WARM_UP_ROUNDS = 3;

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** Median milliseconds. The contenders take turns, so that a busy moment costs them all alike. */
export function race(contenders: Record<string, Contender>, rounds: number): Map<string, number> {
  const runs = Object.entries(contenders).map(([name, prepare]) => ({ name, prepare, times: [] as number[] }));
  for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
    for (const { prepare, times } of runs) {
      const work = prepare();
      const start = performance.now();
      work();
      if (round >= 0) times.push(performance.now() - start);
    }
  }
  return new Map(runs.map(({ name, times }) => [name, median(times)]));
}

/** A Markdown table, with each time as a multiple of the first. */
export function report(title: string, milliseconds: ReadonlyMap<string, number>, bytes?: number): string {
  const [first = Number.NaN] = milliseconds.values();
  const rows = Array.from(milliseconds, ([name, time]) => [
    name,
    time.toFixed(2),
    bytes === undefined ? "" : (bytes / time / 1000).toFixed(0),
    `${(time / first).toFixed(1)}×`,
  ]);
  const line = ([name = "", ...figures]: string[]): string =>
    `| ${[name.padEnd(26), ...figures.map((figure) => figure.padStart(8))].join(" | ")} |`;
  const rule = ["-".repeat(26), "-------:", "-------:", "-------:"];
  return `${[[title, "ms", "MB/s", "time"], rule, ...rows].map(line).join("\n")}\n`;
}
