import { found, ApiError } from '../api-error.js';
import { repositoryView, userView } from '../views.js';
import type { Call, Route } from '../api.js';
import type { Permissions } from '../accounts.js';

const REPO = '/repos/{owner}/{repo}';

function installation({ github: { app }, repository }: Call) {
  found(app.installed && repository.settings.hasApp);
  const { installationId: id, permissions } = app;
  return { id, app_id: app.id, app_slug: app.slug, permissions };
}

function installationToken({
  github,
  installation_id,
  body,
  reply,
}: Call<{ permissions?: Permissions; repositories?: string[] } | undefined>) {
  found(github.app.installed && Number(installation_id) === github.app.installationId);
  const token = github.accounts.installationToken(body?.permissions, body?.repositories);
  reply(201);
  return token;
}

function permission({ repository, username }: Call) {
  const level = repository.collaborators.get(username) ?? 'none';
  return { permission: level, role_name: level };
}

const profile = (login: string) => ({ ...userView(login), id: 9000 + login.length, name: null });

function ownProfile({ grant: { login } }: Call) {
  if (login.endsWith('[bot]')) throw new ApiError(403, 'Resource not accessible by integration');
  return { ...profile(login), name: 'Yard Bot' };
}

export const accessRoutes: Route[] = [
  ['GET /user', 'none', ownProfile],
  ['GET /users/{username}', 'none', ({ username }) => profile(username)],
  [`GET ${REPO}`, 'metadata=read', ({ repository }) => repositoryView(repository)],
  [`GET ${REPO}/collaborators/{username}/permission`, 'metadata=read', permission],
  [`GET ${REPO}/installation`, 'app', installation],
  ['POST /app/installations/{installation_id}/access_tokens', 'app', installationToken],
];
