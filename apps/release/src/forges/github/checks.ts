import type { ForgeCheck } from '../forge.js';
import { PAGE_SIZE } from './api.js';
import type { Client } from './client.js';

const PASSING = ['success', 'neutral', 'skipped'];
const SUMMARY_LIMIT = 300;

/** Check runs and statuses are separate lists, and each already holds only the latest tries. */
export async function listChecks(client: Client, commit: string) {
  return [...(await checkRuns(client, commit)), ...(await statuses(client, commit))];
}

/** Asks once for each workflow run, since GitHub reruns no job of a run that is under way. */
export async function rerunChecks({ api, repository }: Client, checks: ForgeCheck[]) {
  const runs = new Set<number>();
  for (const { id } of checks) {
    const { data } = await api.request('GET /repos/{owner}/{repo}/actions/jobs/{job_id}', {
      ...repository,
      job_id: Number(id.split(':')[1]),
    });
    runs.add(data.run_id);
  }
  for (const run of runs) {
    await api.request('POST /repos/{owner}/{repo}/actions/runs/{run_id}/rerun-failed-jobs', {
      ...repository,
      run_id: run,
    });
  }
}

async function checkRuns({ api, repository }: Client, ref: string) {
  const runs = await api.paginate('GET /repos/{owner}/{repo}/commits/{ref}/check-runs', {
    ...repository,
    ref,
    filter: 'latest',
    per_page: PAGE_SIZE,
  });
  return runs.map((run): ForgeCheck => {
    const outcome = PASSING.includes(run.conclusion ?? '') ? 'passed' : 'failed';
    const progress = run.status === 'in_progress' ? 'running' : 'queued';
    const state = run.status === 'completed' ? outcome : progress;
    const isJob = run.app?.slug === 'github-actions';
    return {
      id: `${isJob ? 'job' : 'run'}:${run.id}`,
      name: run.name,
      state,
      ...(isJob && state === 'failed' && { canRerun: true }),
      url: run.html_url ?? undefined,
      summary: (run.output.title ?? run.output.summary)?.slice(0, SUMMARY_LIMIT),
    };
  });
}

/** Octokit cannot page through this reply, whose list is one field among several. */
async function statuses({ api, repository }: Client, ref: string) {
  const checks: ForgeCheck[] = [];
  for (let page = 1; ; page++) {
    const { data } = await api.request('GET /repos/{owner}/{repo}/commits/{ref}/status', {
      ...repository,
      ref,
      page,
      per_page: PAGE_SIZE,
    });
    for (const { id, context, state, target_url: url, description } of data.statuses) {
      checks.push({
        id: `status:${id}`,
        name: context,
        state: state === 'success' ? 'passed' : state === 'pending' ? 'running' : 'failed',
        url: url ?? undefined,
        summary: description ?? undefined,
      });
    }
    if (data.statuses.length < PAGE_SIZE) return checks;
  }
}
