import { found } from './refusal.js';
import { repositoryView } from './views.js';

const REPO = '/repos/{owner}/{repo}';

function installation({ github: { app } }) {
  found(app.installed);
  return { id: app.installationId, app_id: app.id, permissions: app.permissions };
}

function installationToken({ github, installation_id, body, reply }) {
  found(github.app.installed && Number(installation_id) === github.app.installationId);
  const token = github.accounts.installationToken(body?.permissions);
  reply(201);
  return token;
}

function permission({ repository, username }) {
  const level = repository.collaborators.get(username) ?? 'none';
  return { permission: level, role_name: level };
}

export const accessRoutes = [
  [`GET ${REPO}`, 'metadata=read', ({ repository }) => repositoryView(repository)],
  [`GET ${REPO}/collaborators/{username}/permission`, 'metadata=read', permission],
  [`GET ${REPO}/installation`, 'app', installation],
  ['POST /app/installations/{installation_id}/access_tokens', 'app', installationToken],
];
