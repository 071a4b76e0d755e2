// npm run bench -- [--quick] [--json] [NAME]...
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { agentStart } from './agent-start.js';
import { boardDraw, firstLoad, liveMove } from './board.js';
import { burst } from './burst.js';
import { demoVideo } from './demo-video.js';
import { diffScroll } from './diff-scroll.js';
import { dispatchLatency } from './dispatch-latency.js';
import { type Environment, openEnvironment } from './environment.js';
import { footprint } from './footprint.js';
import type { Result } from './measurement.js';
import { moveCost } from './move-cost.js';
import { runnerMemory } from './runner-memory.js';
import { scale } from './scale.js';
import { throughput } from './throughput.js';
import { warmStart } from './warm-start.js';

const BENCHMARKS: Record<string, (bench: Environment) => Promise<Result>> = {
  ...{ warmStart, dispatchLatency, agentStart, throughput, burst, scale, footprint },
  ...{ boardDraw, liveMove, firstLoad, diffScroll, demoVideo, moveCost, runnerMemory },
};

/** The headline benchmarks, each with the limit on its ratio to the baseline. `--quick` runs these. */
const GUARDS: Record<string, ['at most' | 'at least', number]> = {
  warmStart: ['at most', 0.1],
  dispatchLatency: ['at most', 8],
  agentStart: ['at most', 5],
  throughput: ['at least', 0.03],
};

const { values, positionals } = parseArgs({
  options: { quick: { type: 'boolean' }, json: { type: 'boolean' } },
  allowPositionals: true,
});
const names =
  positionals.length > 0 ? positionals : Object.keys(values.quick ? GUARDS : BENCHMARKS);
const chosen = names.map((name) => {
  const benchmark = Object.hasOwn(BENCHMARKS, name) && BENCHMARKS[name];
  if (benchmark) return { name, benchmark };
  console.error(`There is no benchmark ${name}; there are: ${Object.keys(BENCHMARKS).join(', ')}.`);
  return process.exit(1);
});

const results: Record<string, Result> = {};
for (const { name, benchmark } of chosen) {
  console.error(`Measuring ${name}`);
  const bench = await openEnvironment({ quick: values.quick });
  try {
    const result = await benchmark(bench);
    const ratio = result.value / result.baseline;
    results[name] = { ...result, ratio };
    if (!GUARDS[name]) continue;
    const [bound, limit] = GUARDS[name];
    const met = bound === 'at most' ? ratio <= limit : ratio >= limit;
    results[name].guard = `${met ? 'met' : 'missed'} (${bound} ${limit} times the baseline)`;
  } finally {
    await bench.close();
  }
}

const json = JSON.stringify(results, (_, value: unknown) =>
  typeof value === 'number' ? Number(value.toPrecision(3)) : value,
);
if (values.json) console.log(json);
else {
  console.log(`${cpus().length} cores, ${process.arch}, Node ${process.versions.node}`);
  for (const [name, rounded] of Object.entries(JSON.parse(json) as typeof results)) {
    const { value, baseline, ratio, unit, of, against, ...more } = rounded;
    console.log(`\n${name}: ${ratio} times its baseline`);
    console.log(`  ${value} ${unit}  ${of}\n  ${baseline} ${unit}  ${against}`);
    for (const [label, figure] of Object.entries(more)) console.log(`  ${label}: ${figure}`);
  }
}
