// npm run bench -- [--quick] [--json] [NAME]...
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { agentStart } from './agent-start.js';
import { boardDraw, firstLoad, liveMove } from './board.js';
import { burst } from './burst.js';
import { demoVideo } from './demo-video.js';
import { diffScroll } from './diff-scroll.js';
import { dispatchLatency } from './dispatch-latency.js';
import { footprint } from './footprint.js';
import { moveCost } from './move-cost.js';
import { openRig } from './rig.js';
import { runnerMemory } from './runner-memory.js';
import { scale } from './scale.js';
import { throughput } from './throughput.js';

/** Each takes a rig and returns a value, the baseline of the same run, and what the two are. */
const BENCHMARKS = {
  ...{ dispatchLatency, agentStart, throughput, burst, scale, footprint },
  ...{ boardDraw, liveMove, firstLoad, diffScroll, demoVideo, moveCost, runnerMemory },
};

/** What `--quick` runs unless others are named. */
const HEADLINES = ['dispatchLatency', 'agentStart', 'throughput'];

const { values, positionals } = parseArgs({
  options: { quick: { type: 'boolean' }, json: { type: 'boolean' } },
  allowPositionals: true,
});
const unknown = positionals.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown) {
  console.error(
    `There is no benchmark ${unknown}; there are: ${Object.keys(BENCHMARKS).join(', ')}.`,
  );
  process.exit(1);
}

const all = values.quick ? HEADLINES : Object.keys(BENCHMARKS);
const results = {};
for (const name of positionals.length > 0 ? positionals : all) {
  console.error(`Measuring ${name}`);
  const rig = await openRig({ quick: values.quick ?? false });
  try {
    const result = await BENCHMARKS[name](rig);
    results[name] = { ...result, ratio: result.value / result.baseline };
  } finally {
    await rig.close();
  }
}

const rounded = (_, value) => (typeof value === 'number' ? Number(value.toPrecision(3)) : value);
const report = JSON.parse(JSON.stringify(results, rounded));
if (values.json) console.log(JSON.stringify(report));
else {
  console.log(`${cpus().length} cores, ${process.arch}, Node ${process.versions.node}`);
  for (const [name, { value, baseline, ratio, unit, of, against, ...more }] of Object.entries(
    report,
  )) {
    console.log(`\n${name}: ${ratio} times its baseline`);
    console.log(`  ${value} ${unit}  ${of}\n  ${baseline} ${unit}  ${against}`);
    for (const [label, figure] of Object.entries(more)) console.log(`  ${label}: ${figure}`);
  }
}
