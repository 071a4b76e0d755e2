import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { PROXY_VARIABLES } from '#company-proxy';
import { JobEnvironment } from '#contracts/board/v1/environment';
import { fillTemplate } from '#job-environment';
import { retryUntilReachable } from '../gateway-client.js';
import { type FilledFile, SERVICE_LOGS } from '../holder-protocol.js';
import { registryVariables, runnerRegistries } from '../network/registries.js';
import { hostsOf, type NetworkRules } from '../network/rules.js';
import { BACKGROUND_HOSTS, COMMON_REGISTRIES } from '../network/usual-hosts.js';
import { type Environment, pickVariables } from '../sandbox/environment.js';
import { JOB_HOME } from '../sandbox/job-user.js';
import type { Access, Confinement } from '../sandbox/sandbox.js';
import type { JobContext } from './job-kind.js';

/** pnpm would put its store in the checkout, because it cannot link files from HOME to there. */
const PNPM_STORE = `${JOB_HOME}/.pnpm-store`;
const PNPM_VARIABLES = { npm_config_store_dir: PNPM_STORE, pnpm_config_store_dir: PNPM_STORE };

export async function fetchEnvironment({ folder, runner, signals }: JobContext) {
  const signal = signals.stopped;
  const ask = () => runner.gateway.projects.getProject({ project: folder.job.project }, { signal });
  return (await retryUntilReachable(signal, ask)).environment ?? JobEnvironment.create();
}

/** Whether anything but the set-up command may write to a checkout before the job's agent starts. */
export const changesCheckout = ({ installCommand, services, files }: JobEnvironment) =>
  installCommand !== '' || services.length > 0 || files.length > 0;

/** What a project's settings, its secrets and this runner together give one job. */
export class ProjectEnvironment {
  /** The registries' variables and the project's plain ones. */
  readonly variables: Environment;
  private readonly registries = runnerRegistries();

  /** `defaults` are variables that the project's own override. */
  constructor(
    private readonly context: JobContext,
    readonly settings: JobEnvironment,
    private readonly defaults: Environment = {},
  ) {
    const { registries, variables } = settings;
    const usesPnpm = context.runner.sandbox.programs && /\bpnpm\b/.test(settings.installCommand);
    this.variables = {
      ...(usesPnpm && PNPM_VARIABLES),
      ...this.registries.env,
      ...registryVariables(registries),
      ...variables,
    };
  }

  get registryPasswords(): string[] {
    return this.registries.passwords;
  }

  /** The parts of a holder's spec that every kind of job has. */
  spec(secrets: Environment, env?: Environment) {
    return {
      shell: this.confine(secrets, { env }),
      network: this.network(),
      companyProxy: pickVariables(PROXY_VARIABLES),
      files: this.files(secrets),
      services: this.settings.services,
      changesCheckout: changesCheckout(this.settings),
    };
  }

  /** An agent program may need further hosts, and may try some that are no news to anybody. */
  network(allowed: string[] = [], quiet: string[] = []): NetworkRules {
    return {
      project: hostsOf(this.settings),
      usual: [...COMMON_REGISTRIES, ...allowed],
      trusted: this.registries.hosts,
      quiet: [...BACKGROUND_HOSTS, ...quiet],
    };
  }

  /** The secret files for which there is every value. */
  files(secrets: Environment): FilledFile[] {
    return this.settings.files.flatMap(({ path, template }) => {
      const text = fillTemplate(template, { ...this.settings.variables, ...secrets });
      return text === undefined ? [] : [{ path, text }];
    });
  }

  /** The sandbox for one of the job's processes: its checkout, its HOME, `secrets`, and any more. */
  confine(
    secrets: Environment,
    { readable = [], writable, env }: Partial<Access> = {},
  ): Confinement {
    const { folder, runner, checkout } = this.context;
    const { access, home } = checkout;
    const logs = this.settings.services.length > 0 ? [join(folder.scratch, 'services')] : [];
    for (const path of logs) mkdirSync(path, { recursive: true });
    const own = { YARDMASTER_CARD: folder.job.card, ...(logs[0] && { [SERVICE_LOGS]: logs[0] }) };
    return runner.sandbox.confineJob(
      {
        ...access,
        home,
        readable: [...access.readable, ...logs, ...readable],
        writable,
        env: { ...this.defaults, ...this.variables, ...secrets, ...access.env, ...own, ...env },
      },
      folder.scratch,
    );
  }
}
