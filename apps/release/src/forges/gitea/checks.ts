import { ignoring } from '../forge-error.js';
import type { ForgeCheck } from '../forge.js';
import type { GiteaApi } from './api.js';

const LOG_BYTES = 16 * 1024;

const STATES: Partial<Record<string, ForgeCheck['state']>> = {
  pending: 'running',
  success: 'passed',
  skipped: 'passed',
};

interface Status {
  id: number;
  context: string;
  status: string;
  target_url: string;
  description: string;
}

/** A run or a job of Gitea Actions. */
interface Action {
  id: number;
  html_url: string;
}

/** Gitea has only statuses, the latest of each name. Its Actions report as statuses too. */
export async function listChecks(api: GiteaApi, commit: string): Promise<ForgeCheck[]> {
  const statuses = await api.list(
    `/commits/${commit}/status`,
    (page: { statuses: Status[] | null }) => page.statuses,
  );
  // A status that is set during paging jumps to the first page, and shifts another to the next.
  if (new Set(statuses.map(({ id }) => id)).size < statuses.length) return listChecks(api, commit);
  return statuses.map(({ id, context, status, target_url, description }) => ({
    id: `${commit}/${id}`,
    name: context,
    state: STATES[status] ?? 'failed',
    // The URL of an Actions job has no host.
    url: target_url.startsWith('/')
      ? new URL(api.webUrl).origin + target_url
      : target_url || undefined,
    summary: description || undefined,
  }));
}

/** Only Actions have logs on Gitea. Logs expire, and only the repository's owner may list jobs. */
export async function readLog(api: GiteaApi, check: ForgeCheck): Promise<string> {
  const log = await jobLog(api, check).catch(ignoring('permission', 'refused'));
  const fallback = [check.summary, check.url].filter(Boolean).join('\n');
  return log || fallback.slice(0, LOG_BYTES / 4);
}

/** A status names its job only by the job's web page, whose numbers are not the API's ids. */
async function jobLog(api: GiteaApi, { id, url }: ForgeCheck): Promise<string | undefined> {
  const [jobPage, runPage] = /(\/actions\/runs\/\d+)\/jobs\/\d+$/.exec(url ?? '') ?? [];
  if (!jobPage || !runPage) return undefined;
  const runs = await api.list(
    `/actions/runs?head_sha=${id.split('/')[0]}`,
    (page: { workflow_runs: Action[] }) => page.workflow_runs,
  );
  const run = runs.find(({ html_url }) => html_url.endsWith(runPage));
  if (!run) return undefined;
  const jobs = await api.list(
    `/actions/runs/${run.id}/jobs`,
    (page: { jobs: Action[] }) => page.jobs,
  );
  const job = jobs.find(({ html_url }) => html_url.endsWith(jobPage));
  return job && api.tail(`/actions/jobs/${job.id}/logs`, LOG_BYTES);
}
