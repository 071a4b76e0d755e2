// The script that `recorderCommand` starts, in the repository's root.
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { EXIT_CODES, RESULT_FILE } from './result.js';
import { record } from './run/record.js';

const { values, positionals } = parseArgs({
  options: { out: { type: 'string' }, port: { type: 'string' }, 'fresh-app': { type: 'boolean' } },
  allowPositionals: true,
});
const out = resolve(values.out ?? '.');

const stop = new AbortController();
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => stop.abort());
// Whoever started the recording has gone.
process.stdout.on('error', () => stop.abort());

await mkdir(out, { recursive: true });
await rm(join(out, RESULT_FILE), { force: true });
const result = await record({
  file: positionals[0] ?? '',
  out,
  port: values.port ?? (process.env.PORT || undefined),
  freshApp: values['fresh-app'] ?? false,
  secretNames: process.env.YARDMASTER_DEMO_SECRETS?.split(',') ?? [],
  stopped: stop.signal,
  log: console.log,
});
await writeFile(join(out, RESULT_FILE), `${JSON.stringify(result, null, 2)}\n`);
// A process that got away may still hold the app's output open.
process.exit(EXIT_CODES[result.status]);
