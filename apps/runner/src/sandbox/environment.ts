/** Variables that name certificates, whose files a job must also be able to read. */
export const CERTIFICATES = ['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'SSL_CERT_DIR'];

const LOCALE = ['USER', 'LOGNAME', 'LANG', 'LC_ALL', 'TZ'];
const NETWORK = ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY', 'NPM_CONFIG_REGISTRY'].flatMap((name) => [
  name,
  name.toLowerCase(),
]);

export type Environment = Record<string, string>;

/** Picks the named variables from the runner's environment, if they are set. */
export function pickVariables(names: string[]): Environment {
  return Object.fromEntries(
    names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])),
  );
}

/** What every job is given. Nothing else of the runner's environment reaches it. */
export function baseEnvironment(): Environment {
  return {
    ...pickVariables([...LOCALE, ...NETWORK, ...CERTIFICATES, 'PIP_INDEX_URL', 'GOPROXY']),
    TERM: 'dumb',
    // The machine's git settings may sign commits or run hooks, with keys that a job lacks.
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_TERMINAL_PROMPT: '0',
    GIT_EDITOR: 'true',
  };
}
