import { homedir } from 'node:os';
import { join } from 'node:path';
import { pickVariables } from '../sandbox/environment.js';

const VARIABLES = [
  'CLAUDE_CONFIG_DIR',
  'CODEX_HOME',
  'AWS_CONFIG_FILE',
  'AWS_SHARED_CREDENTIALS_FILE',
  'AWS_WEB_IDENTITY_TOKEN_FILE',
  'AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE',
  'GOOGLE_APPLICATION_CREDENTIALS',
  'CLOUDSDK_CONFIG',
];

const IN_HOME = ['.claude/.credentials.json', '.codex/auth.json', '.aws', '.config/gcloud'];

/**
 * Where people's sign-ins and the clouds' credentials are. They are hidden even if they lie in a
 * folder that jobs see, such as /etc or one that the operator shows.
 */
export function credentialPaths(): string[] {
  const { XDG_DATA_HOME, OPENCODE_CONFIG_CONTENT = '' } = process.env;
  const named = [...OPENCODE_CONFIG_CONTENT.matchAll(/\{file:([^}]+)\}/g)];
  return [
    ...Object.values(pickVariables(VARIABLES)),
    ...IN_HOME.map((path) => join(homedir(), path)),
    join(XDG_DATA_HOME ?? join(homedir(), '.local/share'), 'opencode/auth.json'),
    ...named.map(([, path = '']) => path.replace(/^~(?=\/)/, homedir())),
  ];
}
