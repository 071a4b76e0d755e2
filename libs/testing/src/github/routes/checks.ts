import { checkRunsOf, statusesOf } from '../merge-rules.js';
import { ApiError, found } from '../api-error.js';
import { checkRunView } from '../views.js';
import type { CheckRun } from '../repository-state.js';
import type { Call, Route } from '../api.js';

const REPO = '/repos/{owner}/{repo}';

const byId = <T extends { id: number }>(list: T[], id: string) =>
  found(list.find((item) => item.id === Number(id)));

function checkRuns({ repository, ref, page }: Call) {
  const runs = checkRunsOf(repository, ref);
  return {
    total_count: runs.length,
    check_runs: page(runs).map((run) => checkRunView(repository, run)),
  };
}

const checkRun = ({ repository, check_run_id }: Call) =>
  checkRunView(repository, byId(repository.checkRuns, check_run_id));

function combinedStatus({ repository, ref, page }: Call) {
  const all = statusesOf(repository, ref);
  const some = (...states: string[]) => all.some(({ state }) => states.includes(state));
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

/** The jobs of one check suite on one commit are a workflow run, which has its first job's id. */
function workflowRunOf({ repository }: Call, job: string) {
  const { sha, suite, log } = byId(repository.checkRuns, job);
  found(log !== undefined);
  const isOfRun = (run: CheckRun) =>
    run.sha === sha && run.suite === suite && run.log !== undefined;
  const { id } = found(repository.checkRuns.find(isOfRun));
  return { id, jobs: checkRunsOf(repository, sha).filter(isOfRun) };
}

const actionsJob = (call: Call) => ({
  id: Number(call.job_id),
  run_id: workflowRunOf(call, call.job_id).id,
});

function rerunFailedJobs(call: Call) {
  const { jobs } = workflowRunOf(call, call.run_id);
  if (jobs.some(({ conclusion }) => !conclusion)) {
    throw new ApiError(403, 'This workflow is already running');
  }
  for (const { sha, name, suite, conclusion } of jobs) {
    if (conclusion === 'failure') call.repository.check(sha, { name, suite, log: '' });
  }
  call.reply(201);
  return {};
}

function jobLog({ github, repository, job_id, reply, header }: Call) {
  found(byId(repository.checkRuns, job_id).log);
  reply(302);
  header('location', `${github.url}/_logs/${job_id}`);
}

const deployments = ({ repository, query: { sha, environment }, page }: Call) =>
  page(
    repository.deployments.filter(
      (d) => (!sha || d.sha === sha) && (!environment || d.environment === environment),
    ),
  ).map(({ id, sha, environment, at }) => ({ id, sha, environment, created_at: at }));

const deploymentStatuses = ({ github, repository, deployment_id, page }: Call) =>
  page(byId(repository.deployments, deployment_id).statuses).map(({ at, ...status }) => ({
    ...status,
    created_at: at,
    log_url: `${github.url}/deployments/${deployment_id}`,
  }));

export const checkRoutes: Route[] = [
  [`GET ${REPO}/commits/{ref}/check-runs`, 'checks=read', checkRuns],
  [`GET ${REPO}/check-runs/{check_run_id}`, 'checks=read', checkRun],
  [`GET ${REPO}/commits/{ref}/status`, 'statuses=read', combinedStatus],
  [`GET ${REPO}/actions/jobs/{job_id}/logs`, 'actions=read', jobLog],
  [`GET ${REPO}/actions/jobs/{job_id}`, 'actions=read', actionsJob],
  [`POST ${REPO}/actions/runs/{run_id}/rerun-failed-jobs`, 'actions=write', rerunFailedJobs],
  [`GET ${REPO}/deployments`, 'deployments=read', deployments],
  [`GET ${REPO}/deployments/{deployment_id}/statuses`, 'deployments=read', deploymentStatuses],
];
