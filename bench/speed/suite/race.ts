import { median } from "../../measure.ts";

/** Does what must stay off the clock, such as emptying a cache, and returns the work to time. */
export type Contender = (round: number) => () => unknown;

/** Milliseconds. It may wait, since workerd's clock moves only on I/O. */
export type Clock = () => number | Promise<number>;

/** Median milliseconds, by contender. */
export type Times = Record<string, number>;

export interface Rounds {
  readonly warmUp: number;
  readonly timed: number;
}

/** The contenders take turns, so that a busy moment costs them all alike. What reading the clock costs is taken off. */
export async function race(contenders: Record<string, Contender>, rounds: Rounds, clock: Clock): Promise<Times> {
  const time = async (work: () => unknown): Promise<number> => {
    const start = await clock();
    await work();
    return (await clock()) - start;
  };
  const runs = Object.entries(contenders).map(([name, prepare]) => ({ name, prepare, times: [] as number[] }));
  const idle: number[] = [];
  for (let round = 0; round < rounds.warmUp + rounds.timed; round++) {
    for (const { prepare, times } of runs) times.push(await time(prepare(round)));
    idle.push(await time(() => undefined));
  }
  return Object.fromEntries(runs.map(({ name, times }) => [name, median(times.slice(rounds.warmUp)) - median(idle)]));
}
