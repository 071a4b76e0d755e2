import { execa } from 'execa';
import getPort from 'get-port';
import { stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { packagePath } from '#installation';
import { findRecordingTools, readResult, recorderCommand } from '#recorder';
import type { Environment } from './environment.js';
import type { Result } from './measurement.js';

const NAME = { label: 'Name' };
const STEPS = [
  { action: 'marker', title: 'Adding a customer' },
  { action: 'navigate', path: '/' },
  { action: 'click', target: { role: 'link', name: 'Customers' }, caption: 'Open the list' },
  { action: 'fill', target: NAME, value: 'Acme Freight', zoom: true, caption: 'Give it a name' },
  { action: 'select', target: { label: 'Plan' }, option: 'Pro', caption: 'Choose its plan' },
  { action: 'click', target: { role: 'button', name: 'Add' }, zoom: true },
  { action: 'scroll', to: 'bottom', within: { css: '#list' } },
  { action: 'assertVisible', target: { text: 'Acme Freight' }, zoom: 2, caption: 'There it is' },
  { action: 'scroll', to: 'bottom' },
  { action: 'scroll', to: 'top' },
  // This step's line in the recorder's output starts the clock.
  { action: 'wait', ms: 0 },
];

export async function demoVideo({ folder }: Environment): Promise<Result> {
  const tools = findRecordingTools();
  if ('problem' in tools) throw new Error(tools.problem);
  const write = (name: string, json: object) => writeFile(join(folder, name), JSON.stringify(json));
  await write('demoflow.config.json', {
    baseUrl: 'http://127.0.0.1:${PORT}',
    devCommand: {
      command: process.execPath,
      args: [packagePath('libs/recorder/test/shop.js')],
      readyUrl: '${BASE_URL}/',
    },
  });
  const viewport = { width: 1280, height: 720 };
  await write('bench.demo.json', { schemaVersion: 1, name: 'Bench', viewport, steps: STEPS });

  const out = join(folder, 'out');
  const port = await getPort({ host: '127.0.0.1' });
  const { command, env } = recorderCommand({ scenario: 'bench.demo.json', out, port });
  let lastStep = NaN;
  for await (const line of execa(command[0], command.slice(1), { cwd: folder, env })) {
    if (line.includes(`step ${STEPS.length}:`)) lastStep = performance.now();
  }
  const value = (performance.now() - lastStep) / 1000;

  const { video, durationMs = NaN } = (await readResult(out)) ?? {};
  if (!video) throw new Error('The recorder made no video.');
  const again = ['-i', join(out, video), '-preset', 'veryfast', join(out, 'again.mp4')];
  const { durationMs: encodingMs } = await execa(tools.ffmpeg, again);
  return {
    unit: 's',
    value,
    of: 'from the last step of a 720p scenario until its video is playable (goal: 10)',
    baseline: encodingMs / 1000,
    against: 'encoding the same video afterwards',
    'length, s': durationMs / 1000,
    'size, MB (goal: 3)': (await stat(join(out, video))).size / 1e6,
  };
}
