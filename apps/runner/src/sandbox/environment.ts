import { PROXY_VARIABLES } from '#company-proxy';

/** Variables that name certificates, whose files a job must also be able to read. */
export const CERTIFICATES = [
  'NODE_EXTRA_CA_CERTS',
  'SSL_CERT_FILE',
  'SSL_CERT_DIR',
  'REQUESTS_CA_BUNDLE',
  'CURL_CA_BUNDLE',
  'GIT_SSL_CAINFO',
  'PIP_CERT',
];

/** Where a job finds its holder's servers. Linux gives out no port this high by itself. */
export const JOB_PORTS = { proxy: 61_080, tools: 61_081, model: 61_082 };

/** Bubblewrap reads a job's variables from this descriptor. */
export const VARIABLES_FD = 4;

const LOCALE = ['USER', 'LOGNAME', 'LANG', 'LC_ALL', 'TZ'];
const LOOPBACK = 'localhost,.localhost,127.0.0.1,::1,0.0.0.0';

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
    ...pickVariables([...LOCALE, ...CERTIFICATES]),
    TERM: 'dumb',
    // The machine's git settings may sign commits or run hooks, with keys that a job lacks.
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_TERMINAL_PROMPT: '0',
    GIT_EDITOR: 'true',
  };
}

/** A sandboxed job uses its own proxy. Any other uses the machine's, but never for loopback. */
export function proxyEnvironment(sandboxed: boolean): Environment {
  const own = `http://127.0.0.1:${JOB_PORTS.proxy}`;
  const proxies = sandboxed
    ? Object.fromEntries(PROXY_VARIABLES.map((name) => [name, own]))
    : pickVariables(PROXY_VARIABLES);
  const exceptions = sandboxed ? undefined : (proxies.no_proxy ?? proxies.NO_PROXY);
  const direct = exceptions === '*' ? '*' : [exceptions, LOOPBACK].filter(Boolean).join();
  return { ...proxies, NO_PROXY: direct, no_proxy: direct };
}
