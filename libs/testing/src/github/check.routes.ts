import { checkRunsOf, statusesOf } from './merging.js';
import { found } from './refusal.js';
import { checkRunView } from './views.js';

const REPO = '/repos/{owner}/{repo}';

const byId = (list, id: string) => found(list.find((item) => item.id === Number(id)));

function checkRuns({ repository, ref, page }) {
  const runs = checkRunsOf(repository, ref);
  return {
    total_count: runs.length,
    check_runs: page(runs).map((run) => checkRunView(repository, run)),
  };
}

const checkRun = ({ repository, check_run_id }) =>
  checkRunView(repository, byId(repository.checkRuns, check_run_id));

function combinedStatus({ repository, ref, page }) {
  const all = statusesOf(repository, ref);
  const some = (...states) => all.some(({ state }) => states.includes(state));
  const unfailed = all.length === 0 || some('pending') ? 'pending' : 'success';
  return {
    sha: ref,
    state: some('error', 'failure') ? 'failure' : unfailed,
    total_count: all.length,
    statuses: page(all).map(({ id, context, state, description, url }) => ({
      id,
      context,
      state,
      description,
      target_url: url,
    })),
  };
}

function jobLog({ github, repository, job_id, reply, header }) {
  found(byId(repository.checkRuns, job_id).log);
  reply(302);
  header('location', `${github.url}/_logs/${job_id}`);
}

const deployments = ({ repository, query: { sha, environment }, page }) =>
  page(
    repository.deployments.filter(
      (d) => (!sha || d.sha === sha) && (!environment || d.environment === environment),
    ),
  ).map(({ id, sha, environment, at }) => ({ id, sha, environment, created_at: at }));

const deploymentStatuses = ({ github, repository, deployment_id, page }) =>
  page(byId(repository.deployments, deployment_id).statuses).map(({ at, ...status }) => ({
    ...status,
    created_at: at,
    log_url: `${github.url}/deployments/${deployment_id}`,
  }));

export const checkRoutes = [
  [`GET ${REPO}/commits/{ref}/check-runs`, 'checks=read', checkRuns],
  [`GET ${REPO}/check-runs/{check_run_id}`, 'checks=read', checkRun],
  [`GET ${REPO}/commits/{ref}/status`, 'statuses=read', combinedStatus],
  [`GET ${REPO}/actions/jobs/{job_id}/logs`, 'actions=read', jobLog],
  [`GET ${REPO}/deployments`, 'deployments=read', deployments],
  [`GET ${REPO}/deployments/{deployment_id}/statuses`, 'deployments=read', deploymentStatuses],
];
