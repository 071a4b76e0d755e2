import { Counter, Gauge, Histogram, Registry } from 'prom-client';

/** A process has one registry, however many services it runs. */
export const registry = new Registry();

function described<L extends string>(name: string, help: string, labelNames: L[]) {
  return { name: `yardmaster_${name}`, help, labelNames, registers: [registry] };
}

export function counter<L extends string>(name: string, help: string, labels: L[]) {
  return new Counter(described(name, help, labels));
}

/** A gauge needs a label. Without one, a gauge that could not be read would show as zero. */
export function gauge<L extends string>(name: string, help: string, labels: [L, ...L[]]) {
  return new Gauge(described(name, help, labels));
}

export function histogram<L extends string>(
  name: string,
  help: string,
  labels: L[],
  buckets: number[],
) {
  return new Histogram({ ...described(name, help, labels), buckets });
}
