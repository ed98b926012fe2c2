/** A 95% confidence interval. */
export type Interval = readonly [low: number, high: number];

export interface Share {
  readonly events: number;
  readonly samples: number;
}

const Z = 1.959964;

/** Wilson's score interval, which stays inside 0 to 1 and holds up for rare events. */
export function rateInterval({ events, samples }: Share): Interval | null {
  if (samples === 0) return null;
  const centre = events + (Z * Z) / 2;
  const spread = Z * Math.sqrt((events * (samples - events)) / samples + (Z * Z) / 4);
  const total = samples + Z * Z;
  return [Math.max(0, (centre - spread) / total), Math.min(1, (centre + spread) / total)];
}

/** The interval of one rate over another, from their Wilson intervals (MOVER-R). It allows for no events in `top`. */
export function ratioInterval(top: Share, bottom: Share): Interval | null {
  const [topInterval, bottomInterval] = [rateInterval(top), rateInterval(bottom)];
  if (!topInterval || !bottomInterval || bottom.events === 0) return null;
  const [a, b] = [top.events / top.samples, bottom.events / bottom.samples];
  function bound(topLimit: number, bottomLimit: number, sign: 1 | -1): number {
    const [topTerm, bottomTerm] = [topLimit * (2 * a - topLimit), bottomLimit * (2 * b - bottomLimit)];
    const root = Math.sqrt(Math.max(0, (a * b) ** 2 - topTerm * bottomTerm));
    // Each form of the quadratic's root is the one that doesn't divide by a term near zero.
    return sign === 1 ? (a * b + root) / bottomTerm : a === 0 ? 0 : topTerm / (a * b + root);
  }
  return [bound(topInterval[0], bottomInterval[1], -1), bound(topInterval[1], bottomInterval[0], 1)];
}
