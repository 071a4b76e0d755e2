import { stripVTControlCharacters } from 'node:util';
import type { ForgeCheck } from '../forge.js';
import { TEXT_LIMIT_BYTES } from './api.js';
import type { Client } from './client.js';
import { answered, unreachable } from './errors.js';

/** How much of a log's end is searched for the step that failed. */
const WINDOW_BYTES = 512 * 1024;

export async function readLog(client: Client, check: ForgeCheck) {
  const [kind, number] = check.id.split(':');
  const id = Number(number);
  let text = kind === 'job' ? await jobLog(client, id) : undefined;
  if (kind !== 'status') text ||= await runOutput(client, id);
  const end = Buffer.from(text || (check.summary ?? '')).subarray(-TEXT_LIMIT_BYTES);
  return end.toString().replace(/^\uFFFD+/, '');
}

/** A job of GitHub Actions has the id of its check run. */
async function jobLog({ api, repository }: Client, id: number) {
  let stream;
  try {
    const { data } = await api.request('GET /repos/{owner}/{repo}/actions/jobs/{job_id}/logs', {
      ...repository,
      job_id: id,
      request: { parseSuccessResponseBody: false },
    });
    stream = data as AsyncIterable<Uint8Array>;
  } catch (error) {
    // Logs expire, and reading them takes a permission that nothing else needs.
    if (answered(error, 403, 404, 410)) return undefined;
    throw error;
  }
  let end = Buffer.alloc(0);
  try {
    for await (const chunk of stream) end = Buffer.concat([end, chunk]).subarray(-WINDOW_BYTES);
  } catch {
    throw unreachable('a log broke off');
  }
  return upToFailure(end.toString());
}

/** Cuts the log at its last error, after which come only the job's clean-up steps. */
function upToFailure(log: string) {
  const lines = stripVTControlCharacters(log)
    .replace(/^\d{4}-\S+Z /gm, '')
    .split('\n');
  const failure = lines.findLastIndex((line) => line.startsWith('##[error]'));
  return (failure < 0 ? lines : lines.slice(0, failure + 1)).join('\n');
}

async function runOutput({ api, repository }: Client, id: number) {
  const { data } = await api.request('GET /repos/{owner}/{repo}/check-runs/{check_run_id}', {
    ...repository,
    check_run_id: id,
  });
  return [data.output.title, data.output.summary, data.output.text].filter(Boolean).join('\n\n');
}
