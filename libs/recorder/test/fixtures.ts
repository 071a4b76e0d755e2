import { execa } from 'execa';
import getPort from 'get-port';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { packagePath } from '#installation';
import { readResult, recorderCommand } from '#recorder';

export const SHOP = packagePath('libs/recorder/test/shop.js');
export const CONFIG = {
  baseUrl: 'http://127.0.0.1:${PORT}',
  devCommand: { command: process.execPath, args: [SHOP], readyUrl: '${BASE_URL}/' },
  render: { fps: 5, endHoldMs: 200 },
};

/** Sample files beside the checkout. */
export const SAMPLES = packagePath('../shared/demo-samples');
export const withSamples = existsSync(SAMPLES) ? test : test.skip;

const folders = [];
afterAll(() => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** A folder with these files; an object is written as JSON. */
export function repository(files) {
  const root = mkdtempSync(join(tmpdir(), 'yardmaster-recorder-'));
  folders.push(root);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    const raw = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(join(root, name), raw ? content : JSON.stringify(content));
  }
  return root;
}

export const scenario = (steps, more = {}) => ({
  schemaVersion: 1,
  name: 'Trial',
  viewport: { width: 800, height: 600 },
  pacing: { stepDwellMs: 0, typingDelayMs: 1 },
  steps,
  ...more,
});

export const demo = (written, config = {}) =>
  repository({ 'demoflow.config.json': { ...CONFIG, ...config }, 'a.demo.json': written });

/** Starts the recorder as a runner does. */
export async function start(root, { env = {}, ...recording } = {}) {
  const out = join(root, 'out');
  const port = await getPort({ host: '127.0.0.1' });
  const launch = recorderCommand({
    scenario: 'a.demo.json',
    out,
    port,
    freshApp: true,
    ...recording,
  });
  const [program, ...args] = launch.command;
  const child = execa(program, args, { cwd: root, env: { ...launch.env, ...env }, reject: false });
  const ended = child.then(async ({ exitCode, stdout, stderr }) => {
    return { ...(await readResult(out)), exitCode, stdout, stderr, out };
  });
  return { child, port, ended };
}

export const record = async (root, options) => (await start(root, options)).ended;
