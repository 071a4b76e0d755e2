export function percentile(samples, rank) {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.ceil((rank / 100) * sorted.length) - 1];
}

export const median = (samples) => percentile(samples, 50);

/** Milliseconds since the epoch, finer than Date gives them. */
export const wallClock = () => performance.timeOrigin + performance.now();
