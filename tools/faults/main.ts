// npm run faults -- [--seed N] [--cards N] [--faults N] [--json]
import { Command, InvalidArgumentError } from 'commander';
import { type Report, runFaults } from './run.js';

function wholeNumber(text: string) {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number.');
}

function atLeastOne(text: string) {
  if (wholeNumber(text) > 0) return Number(text);
  throw new InvalidArgumentError('Give 1 or more.');
}

const { json, ...options } = new Command('npm run faults --')
  .option('--seed <n>', 'chooses the cards and the faults', wholeNumber, 1)
  .option('--cards <n>', 'how many cards', atLeastOne, 200)
  .option('--faults <n>', 'how many faults', wholeNumber, 40)
  .option('--json', 'print the report as one object')
  .parse()
  .opts<{ seed: number; cards: number; faults: number; json?: true }>();

const interrupted = new AbortController();
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(name, () => interrupted.abort(new Error('The run was interrupted.')));
}

try {
  const report = await runFaults({ ...options, signal: interrupted.signal, print: console.error });
  console.log(json ? JSON.stringify(report) : inWords(report));
  process.exitCode = report.violations.length > 0 ? 1 : 0;
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}

function inWords({
  seed,
  seconds,
  cards,
  merged,
  faults,
  faultsByKind,
  leftOut,
  violations,
}: Report) {
  return [
    `Seed ${seed}: ${cards} cards (${merged} merged) and ${faults} faults in ${seconds} s`,
    ...Object.entries(faultsByKind).map(([kind, count]) => `  ${count} ${kind}`),
    ...leftOut.map((kind) => `  ${kind} was left out: it needs the right to mount a tmpfs`),
    `${violations.length} violations`,
    ...violations.map(({ promise, sentence }) => `  ${promise}: ${sentence}`),
  ].join('\n');
}
