import { found, Refused } from './refusal.js';
import { repositoryView, userView } from './views.js';

const REPO = '/repos/{owner}/{repo}';

function installation({ github: { app }, repository }) {
  found(app.installed && repository.settings.hasApp);
  const { installationId: id, permissions } = app;
  return { id, app_id: app.id, app_slug: app.slug, permissions };
}

function installationToken({ github, installation_id, body, reply }) {
  found(github.app.installed && Number(installation_id) === github.app.installationId);
  const token = github.accounts.installationToken(body?.permissions, body?.repositories);
  reply(201);
  return token;
}

function permission({ repository, username }) {
  const level = repository.collaborators.get(username) ?? 'none';
  return { permission: level, role_name: level };
}

const profile = (login: string) => ({ ...userView(login), id: 9000 + login.length, name: null });

function ownProfile({ grant: { login } }) {
  if (login.endsWith('[bot]')) throw new Refused(403, 'Resource not accessible by integration');
  return { ...profile(login), name: 'Yard Bot' };
}

export const accessRoutes = [
  ['GET /user', 'none', ownProfile],
  ['GET /users/{username}', 'none', ({ username }) => profile(username)],
  [`GET ${REPO}`, 'metadata=read', ({ repository }) => repositoryView(repository)],
  [`GET ${REPO}/collaborators/{username}/permission`, 'metadata=read', permission],
  [`GET ${REPO}/installation`, 'app', installation],
  ['POST /app/installations/{installation_id}/access_tokens', 'app', installationToken],
];
