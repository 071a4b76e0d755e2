import { EnvironmentKeys, JobEnvironment } from '#contracts/board/v1/environment';
import type { UpdateProjectRequest } from '#contracts/board/v1/project';
import { listCovers } from '#job-environment';
import { Refusal } from '#refusal';
import { invalid } from '../requests/refusals.js';
import {
  ENVIRONMENT_FIELDS,
  quoted,
  readEnvironment,
  readFilePath,
  readHost,
  readInstallInput,
  readRegistryKind,
  readServiceName,
} from './read-environment.js';

/** The environment after an update: first the fields that the mask's `paths` name, then the edit. */
export function updatedEnvironment(
  present: JobEnvironment,
  paths: string[],
  { settings, environmentEdit: edit }: UpdateProjectRequest,
): JobEnvironment {
  const given = JobEnvironment.create(settings?.environment);
  const fields = ENVIRONMENT_FIELDS.filter(
    (field) => paths.includes('environment') || paths.includes(`environment.${field}`),
  );
  if (fields.length === 0 && !edit) return present;
  const read = (environment: JobEnvironment) =>
    readEnvironment(environment, present.installGeneration);
  const masked = read({
    ...present,
    ...Object.fromEntries(fields.map((key) => [key, given[key]])),
  });
  const rest = without(masked, EnvironmentKeys.create(edit?.remove));
  return read(withAdded(rest, JobEnvironment.create(edit?.add)));
}

/** Refuses a key that is not there, because a mistyped one would leave the real entry in force. */
function existing(what: string, keys: string[], present: string[]): Set<string> {
  const missing = keys.find((key) => !present.includes(key));
  if (missing === undefined) return new Set(keys);
  const sentence = `The project has no ${what} ${quoted(missing)}; it may have been removed already.`;
  throw new Refusal('NOT_FOUND', 'NO_ENTRY', sentence);
}

function withoutKeys(what: string, record: Record<string, string>, keys: string[]) {
  const gone = existing(what, keys, Object.keys(record));
  return Object.fromEntries(Object.entries(record).filter(([key]) => !gone.has(key)));
}

function without(present: JobEnvironment, keys: EnvironmentKeys): JobEnvironment {
  const { installInputs, allowedHosts, deniedHosts } = present;
  const names = present.services.map(({ name }) => name);
  const paths = present.files.map(({ path }) => path);
  const inputs = existing('install input', keys.installInputs.map(readInstallInput), installInputs);
  const services = existing('service', keys.services.map(readServiceName), names);
  const unready = existing('service', keys.readyCommands.map(readServiceName), names);
  const hosts = existing('host', keys.hosts.map(readHost), [...allowedHosts, ...deniedHosts]);
  const files = existing('secret file', keys.files.map(readFilePath), paths);
  return {
    ...present,
    installInputs: installInputs.filter((glob) => !inputs.has(glob)),
    variables: withoutKeys('variable', present.variables, keys.variables),
    services: present.services
      .filter(({ name }) => !services.has(name))
      .map((service) => (unready.has(service.name) ? { ...service, readyCommand: '' } : service)),
    allowedHosts: allowedHosts.filter((host) => !hosts.has(host)),
    deniedHosts: deniedHosts.filter((host) => !hosts.has(host)),
    registries: withoutKeys('registry', present.registries, keys.registries.map(readRegistryKind)),
    files: present.files.filter(({ path }) => !files.has(path)),
  };
}

/** A replaced entry keeps its place, since services start in their order. */
function withAdded(present: JobEnvironment, added: JobEnvironment): JobEnvironment {
  const services = new Map(present.services.map((service) => [service.name, service]));
  for (const { command, readyCommand, ...given } of added.services) {
    const name = readServiceName(given.name);
    const earlier = services.get(name);
    services.set(name, {
      name,
      command: command || (earlier?.command ?? ''),
      readyCommand: readyCommand || (earlier?.readyCommand ?? ''),
    });
  }
  const files = [...present.files, ...added.files].map(
    (file) => [readFilePath(file.path), file] as const,
  );
  const registries = Object.entries(added.registries).map(
    ([kind, url]) => [readRegistryKind(kind), url] as const,
  );
  return {
    ...present,
    ...withHosts(present, added.allowedHosts.map(readHost), added.deniedHosts.map(readHost)),
    installInputs: [...present.installInputs, ...added.installInputs],
    variables: { ...present.variables, ...added.variables },
    services: [...services.values()],
    registries: { ...present.registries, ...Object.fromEntries(registries) },
    files: [...new Map(files).values()],
  };
}

function withHosts(present: JobEnvironment, allowed: string[], denied: string[]) {
  const others = (list: string[], moved: string[]) => list.filter((host) => !moved.includes(host));
  const stillDenied = others(present.deniedHosts, allowed);
  for (const host of allowed) {
    const wider = stillDenied.find((entry) => listCovers([entry], host));
    if (wider)
      throw invalid(
        `${host} would still be refused, since ${wider} is denied; remove that entry first.`,
      );
  }
  return {
    allowedHosts: [...others(present.allowedHosts, denied), ...allowed],
    deniedHosts: [...stillDenied, ...denied],
  };
}
