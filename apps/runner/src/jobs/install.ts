import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { AttemptSecrets } from '#contracts/fleet/v1/secret';
import type { Git } from '#git';
import { discardTree } from '../disk/remove-tree.js';
import type { InstallSpec } from '../holder-protocol.js';
import { checkOutInputs, digestOf, listInputs, pathOf, platformOf } from '../installs/inputs.js';
import { resultOf } from '../installs/kept-installs.js';
import { hostsOf } from '../network/rules.js';
import type { Environment } from '../sandbox/environment.js';
import type { ProjectEnvironment } from './environment.js';
import type { JobContext } from './job-kind.js';

/** The checkout's files, and the head of the base branch. */
interface Trees {
  git: Git;
  tree: string;
  base: string;
}

/**
 * The secrets that are marked for the install, and those of the job's own that its command names. They
 * are part of the key, so a result never reaches a job that would have had others.
 */
export function installSecrets(command: string, all: AttemptSecrets): Environment {
  const words = new Set(command.match(/\w+/g));
  const named = Object.entries(all.variables).filter(([name]) => words.has(name));
  return command ? { ...Object.fromEntries(named), ...all.installVariables } : {};
}

/** Finds the kept install for a checkout, or readies a folder in which its holder can make it. */
export async function prepareInstall(
  context: JobContext,
  environment: ProjectEnvironment,
  secrets: Environment,
  { git, tree, base }: Trees,
): Promise<InstallSpec | undefined> {
  const { folder, runner, checkout } = context;
  const { installCommand: command, installInputs, installGeneration } = environment.settings;
  if (!command) return undefined;
  const files = environment.files(secrets);
  const env = { CI: 'true', ...environment.variables, ...secrets };
  if (!runner.sandbox.programs) return { command, files, confinement: environment.confine(env) };

  const draft = join(folder.scratch, 'install');
  const [cwd, home] = [join(draft, 'workspace'), join(draft, 'home')];
  const access = { cwd, home, env, hidden: checkout.access.hidden };
  const confinement = runner.sandbox.confineJob(access, join(folder.scratch, 'install-system'));

  const inputs = await listInputs(git, tree, installInputs);
  const ofBase = inputs.join() === (await listInputs(git, base, installInputs)).join();
  const { variables, registries } = environment.settings;
  const digest = digestOf([
    command,
    inputs,
    sorted(variables),
    sorted(registries),
    installGeneration,
  ]);
  // An install that was refused a host may still pass, and then has to run again once that is decided.
  const hosts = hostsOf(environment.settings);
  const key = digestOf([digest, sorted(env), files, hosts, platformOf(confinement.env.PATH)]);
  const wanted = {
    project: folder.job.project,
    key,
    digest,
    generation: installGeneration,
    ofBase,
  };
  const result = resultOf(runner.installs.choose(folder, wanted));
  if (!existsSync(result)) {
    // A runner that was killed may have left half a draft.
    await discardTree(draft);
    mkdirSync(home, { recursive: true });
    await checkOutInputs(git, inputs, cwd);
  }
  const kept = {
    draft,
    result,
    inputs: inputs.map(pathOf),
    secrets: [...Object.values(secrets), ...environment.registryPasswords],
    home: checkout.home,
    changes: join(folder.scratch, 'install-changes'),
  };
  return { command, confinement, files, kept };
}

const sorted = (values: Environment) => Object.entries(values).sort(([a], [b]) => (a < b ? -1 : 1));
