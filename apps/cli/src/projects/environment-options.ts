import type { Command } from 'commander';
import { homedir } from 'node:os';
import { EnvironmentKeys, JobEnvironment } from '#contracts/board/v1/environment';
import { variableNameProblem } from '#job-environment';
import { readTextFile } from '../input/text-file.js';
import { hasAny, maskOf, repeated } from '../input/values.js';

const LARGEST_TEMPLATE_BYTES = 16 * 1024;

/** Each repeatable option, with the form of its value and its help. */
const ADDITIONS = {
  'install-input': ['glob', 'a file that the install reads; none means manifests and lock files'],
  env: ['name=value', 'a plain variable for every job'],
  service: ['name=command', 'a command that runs beside each job, such as a database'],
  'service-ready': ['name=command', 'exits 0 once the service is ready; else a port is awaited'],
  'allow-host': ['host[:port]', 'a host that jobs may reach'],
  'deny-host': ['host[:port]', 'a host that is refused without asking anybody'],
  registry: ['kind=url', "the project's own npm, pypi or go registry"],
  'secret-file': ['path=template', 'a file for each job, with ${NAME} for a secret'],
  'secret-file-from': ['path=file', 'the same, with the template read from a file'],
};

const REMOVALS = {
  'remove-install-input': ['glob', 'remove an install input'],
  'remove-env': ['name', 'remove a variable'],
  'remove-service': ['name', 'remove a service'],
  'remove-host': ['host[:port]', 'remove an allowed or a denied host'],
  'remove-registry': ['kind', "go back to the runner's registry"],
  'remove-secret-file': ['path', 'remove a secret file'],
};

type Camel<Flag> = Flag extends `${infer First}-${infer Rest}`
  ? `${First}${Capitalize<Camel<Rest>>}`
  : Flag;

export type EnvironmentOptions = { install?: string; openInternet?: boolean } & {
  [Flag in keyof typeof ADDITIONS | keyof typeof REMOVALS as Camel<Flag>]?: string[];
};

function withRepeatable(command: Command, options: Record<string, string[]>): Command {
  for (const [flag, [form, help]] of Object.entries(options)) {
    command.option(`--${flag} <${form}>`, `${help} (repeatable)`, repeated);
  }
  return command;
}

export function withEnvironment(command: Command): Command {
  command.option('--install <command>', 'installs dependencies; runners keep the result');
  return withRepeatable(command, ADDITIONS)
    .option('--open-internet', 'let jobs reach every public host')
    .option('--no-open-internet', 'let jobs reach only their model, registries and allowed hosts');
}

export const withEnvironmentRemovals = (command: Command) => withRepeatable(command, REMOVALS);

/** Splits each value at its first "=". A refusal does not repeat the value, which may be a secret. */
function pairsOf(flag: keyof typeof ADDITIONS, given: string[] = []): [string, string][] {
  return given.map((text) => {
    const at = text.indexOf('=');
    if (at > 0) return [text.slice(0, at), text.slice(at + 1)];
    throw new Error(
      `--${flag} takes ${ADDITIONS[flag][0]?.toUpperCase()}; give both, joined by "=".`,
    );
  });
}

/** A shell turns an unquoted ~/ into the user's own home folder, where the job's was meant. */
const withTilde = (path: string) =>
  path.startsWith(`${homedir()}/`) ? `~${path.slice(homedir().length)}` : path;

async function additionsOf(options: EnvironmentOptions): Promise<JobEnvironment> {
  const variables = pairsOf('env', options.env);
  const [problem] = variables.flatMap(([name]) => variableNameProblem(name) ?? []);
  if (problem) throw new Error(problem);

  const commands = new Map(pairsOf('service', options.service));
  const ready = new Map(pairsOf('service-ready', options.serviceReady));
  const [idle] = [...commands].find(([, command]) => !command.trim()) ?? [];
  if (idle) throw new Error(`The service ${idle} has no command; give the one that starts it.`);

  const files = pairsOf('secret-file', options.secretFile);
  for (const [path, source] of pairsOf('secret-file-from', options.secretFileFrom)) {
    // No shell expands a ~ that follows the "=".
    const file = source.replace(/^~(?=\/)/, homedir);
    files.push([path, await readTextFile(file, LARGEST_TEMPLATE_BYTES)]);
  }
  return JobEnvironment.create({
    installInputs: options.installInput,
    variables: Object.fromEntries(variables),
    services: [...new Set([...commands.keys(), ...ready.keys()])].map((name) => ({
      name,
      command: commands.get(name),
      readyCommand: ready.get(name),
    })),
    allowedHosts: options.allowHost,
    deniedHosts: options.denyHost,
    registries: Object.fromEntries(pairsOf('registry', options.registry)),
    files: files.map(([path, template]) => ({ path: withTilde(path), template })),
  });
}

export async function newEnvironmentOf(options: EnvironmentOptions): Promise<JobEnvironment> {
  const { install: installCommand = '', openInternet = false } = options;
  return { ...(await additionsOf(options)), installCommand, openInternet };
}

/** The parts of an update: single values go by the mask, and the lists' entries by the edit. */
export async function environmentChangeOf(options: EnvironmentOptions) {
  const environment = { installCommand: options.install, openInternet: options.openInternet };
  const paths = hasAny(environment) ? maskOf(environment).map((name) => `environment.${name}`) : [];
  const add = await additionsOf(options);
  const remove = EnvironmentKeys.create({
    installInputs: options.removeInstallInput,
    variables: options.removeEnv,
    services: options.removeService,
    readyCommands: pairsOf('service-ready', options.serviceReady).flatMap(([name, command]) =>
      command ? [] : [name],
    ),
    hosts: options.removeHost,
    registries: options.removeRegistry,
    files: options.removeSecretFile?.map(withTilde),
  });
  const isEdit =
    JobEnvironment.encode(add).finish().length + Object.values(remove).flat().length > 0;
  return { environment, paths, environmentEdit: isEdit ? { add, remove } : undefined };
}
