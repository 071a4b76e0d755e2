import type { ForgeDeployment } from '../forge.js';
import { PAGE_SIZE } from './api.js';
import type { Client } from './client.js';

const newestFirst = (a: { id: number | bigint }, b: { id: number | bigint }) =>
  Number(b.id) - Number(a.id);

export async function productionDeployment(
  { api, repository }: Client,
  sha: string,
): Promise<ForgeDeployment | undefined> {
  const deployments = await api.paginate('GET /repos/{owner}/{repo}/deployments', {
    ...repository,
    sha,
    per_page: PAGE_SIZE,
  });
  const deployment = deployments
    .toSorted(newestFirst)
    .find((d) => d.production_environment === true || /^prod(uction)?$/i.test(d.environment));
  if (!deployment) return undefined;

  const all = await api.paginate('GET /repos/{owner}/{repo}/deployments/{deployment_id}/statuses', {
    ...repository,
    deployment_id: Number(deployment.id),
    per_page: PAGE_SIZE,
  });
  const statuses = all.toSorted(newestFirst);
  // `inactive` only says that another deployment has taken its place, not how this one went.
  const status = statuses.find(({ state }) => state !== 'inactive');
  const url = status?.log_url || undefined;
  if (status?.state === 'success') return { state: 'succeeded', url };
  const ended = ['error', 'failure', 'inactive'].includes(statuses[0]?.state ?? '');
  return { state: ended ? 'failed' : 'pending', url };
}
