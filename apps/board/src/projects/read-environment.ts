import { posix } from 'node:path';
import { JobEnvironment, type JobService, type SecretFile } from '#contracts/board/v1/environment';
import { normalHostEntry, REGISTRY_VARIABLES, variableNameProblem } from '#job-environment';
import { encode } from '#rpc';
import { checkIsText, readChoice } from '../requests/input.js';
import { invalid, overLimit } from '../requests/refusals.js';
import { readCommand } from './project-settings.js';

const MOST = { inputs: 100, variables: 100, services: 10, hosts: 200, files: 20 };
const LONGEST_PATH = 255;
const LONGEST_URL = 2000;
const LARGEST_TEXT_BYTES = 16 * 1024;
/** The environment is read with every change of the board, and travels in the project's event. */
const LARGEST_BYTES = 128 * 1024;

export const ENVIRONMENT_FIELDS = [
  'installCommand',
  'installInputs',
  'variables',
  'services',
  'allowedHosts',
  'deniedHosts',
  'openInternet',
  'registries',
  'files',
] as const;

export const ENVIRONMENT_PATHS = [
  'environment',
  ...ENVIRONMENT_FIELDS.map((field) => `environment.${field}`),
];

/** Quotes what a user gave, within a length that suits a sentence. */
export const quoted = (text: string) =>
  JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);

/** Validates an environment, and returns it in the form in which it is stored. */
export function readEnvironment(given: JobEnvironment, installGeneration: number): JobEnvironment {
  const hosts = (list: string[], what: string) =>
    atMost(MOST.hosts, what, [...new Set(list.map(readHost))]);
  const inputs = [...new Set(given.installInputs.map(readInstallInput))];
  const variables = atMost(MOST.variables, 'variables', Object.entries(given.variables));
  const environment = {
    installCommand: readCommand(given.installCommand),
    installInputs: atMost(MOST.inputs, 'install inputs', inputs),
    installGeneration,
    variables: sortedRecord(variables.map(readVariable)),
    services: atMost(MOST.services, 'services', given.services).map(readService),
    allowedHosts: hosts(given.allowedHosts, 'allowed hosts'),
    deniedHosts: hosts(given.deniedHosts, 'denied hosts'),
    openInternet: given.openInternet,
    registries: sortedRecord(Object.entries(given.registries).map(readRegistry)),
    files: atMost(MOST.files, 'secret files', given.files).map(readFile),
  };
  checkConsistent(environment);
  if (encode(JobEnvironment, environment).length <= LARGEST_BYTES) return environment;
  throw overLimit("A project's environment holds at most 128 KiB in all; remove something first.");
}

function checkConsistent({ services, files, allowedHosts, deniedHosts }: JobEnvironment): void {
  const twice = (keys: string[]) => keys.find((key, at) => keys.indexOf(key) < at);
  const service = twice(services.map(({ name }) => name));
  if (service) throw invalid(`Two services are called ${service}; rename one of them.`);
  const paths = files.map(({ path }) => path);
  const path = twice(paths);
  if (path) throw invalid(`Two secret files have the path ${path}; keep one of them.`);
  const folder = paths.find((each) => paths.some((other) => other.startsWith(`${each}/`)));
  if (folder)
    throw invalid(`${folder} would be both a secret file and a folder; move one of them.`);
  const host = twice([...allowedHosts, ...deniedHosts]);
  if (host) throw invalid(`${host} is both allowed and denied; keep it in one of the lists.`);
}

function atMost<T>(most: number, what: string, items: T[]): T[] {
  if (items.length <= most) return items;
  throw overLimit(`A project has at most ${most} ${what}, and these are ${items.length}.`);
}

const sortedRecord = (entries: [string, string][]) =>
  Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));

function checkSize(text: string, what: string): void {
  checkIsText(text, what);
  if (Buffer.byteLength(text) <= LARGEST_TEXT_BYTES) return;
  throw overLimit(`${what} is larger than the limit of 16 KiB; shorten it.`);
}

export function readHost(given: string): string {
  if (given.includes('@')) {
    throw invalid("A host has no user's name or password; give only what follows the @.");
  }
  const entry = given.length <= LONGEST_URL && normalHostEntry(given);
  if (entry) return entry;
  const remedy =
    given.trim() === '*'
      ? 'to allow every public host, open the internet for the project'
      : 'give one name or address, such as example.com, *.example.com, 10.0.0.0/8 or 127.0.0.1:5432';
  throw invalid(`${quoted(given)} is no host; ${remedy}.`);
}

/** Returns a path without needless dots and slashes, or nothing if it leaves its folder or names it. */
function pathWithin(given: string): string | undefined {
  const leaves = given.startsWith('/') || given.split('/').includes('..');
  const path = posix.normalize(given).replace(/\/$/, '');
  return leaves || path === '.' || /[\p{Cc}\uFFFD]/u.test(path) ? undefined : path;
}

function checkPathLength(path: string): void {
  if (Buffer.byteLength(path) <= LONGEST_PATH) return;
  throw overLimit(`A path has at most ${LONGEST_PATH} bytes; shorten ${quoted(path)}.`);
}

export function readInstallInput(given: string): string {
  checkPathLength(given);
  const glob = pathWithin(given.trim());
  if (glob && !/^[!~]/.test(glob)) return glob;
  throw invalid(
    `${quoted(given)} is no install input; give a path or a glob within the repository, such as packages/*/package.json.`,
  );
}

export function readFilePath(given: string): string {
  checkPathLength(given);
  const [, home = '', rest = ''] = /^(~\/)?(.*)$/s.exec(given.trim()) ?? [];
  const path = pathWithin(rest);
  if (!path || path.startsWith('~') || rest.endsWith('/') || path.includes('\\')) {
    throw invalid(
      `${quoted(given)} cannot be a secret file's path; name a file within the checkout, such as .env, or within the job's home folder, such as '~/.npmrc' in quotes.`,
    );
  }
  if (!path.toLowerCase().split('/').includes('.git')) return home + path;
  throw invalid(`${quoted(given)} is in git's own folder; choose a path outside .git.`);
}

function readFile(given: SecretFile): SecretFile {
  const path = readFilePath(given.path);
  const template = given.template.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  checkSize(template, `The template of ${path}`);
  if (template.trim()) return { path, template };
  throw invalid(
    `The template of ${path} is empty; write the file's text, with \${NAME} for a secret.`,
  );
}

function readVariable([name, value]: [string, string]): [string, string] {
  const problem = variableNameProblem(name);
  if (problem) throw invalid(problem);
  checkSize(value, `The value of ${name}`);
  return [name, value];
}

export function readServiceName(given: string): string {
  const name = given.trim().toLowerCase();
  if (/^[a-z][a-z\d_-]{0,31}$/.test(name)) return name;
  throw invalid(
    `${quoted(given)} cannot be a service's name; use up to 32 letters, digits, - and _, beginning with a letter, such as db.`,
  );
}

function readService(given: JobService): JobService {
  const name = readServiceName(given.name);
  const command = readCommand(given.command);
  if (command) return { name, command, readyCommand: readCommand(given.readyCommand) };
  throw invalid(`The service ${name} has no command; give the one that starts it.`);
}

export const readRegistryKind = (given: string) =>
  readChoice(given, 'kind of registry', Object.keys(REGISTRY_VARIABLES));

/** No sentence repeats the URL, which may hold a password. */
function readRegistry([givenKind, given]: [string, string]): [string, string] {
  const kind = readRegistryKind(givenKind);
  const text = given.trim();
  const isUrl = /^https?:\/\/[^\s\uFFFD]+$/i.test(text) && URL.canParse(text);
  if (!isUrl || text.length > LONGEST_URL || !normalHostEntry(text)?.match(/^[^*]/)) {
    throw invalid(
      `The ${kind} registry needs one http or https URL of up to ${LONGEST_URL} characters, such as https://packages.example.com/${kind}/.`,
    );
  }
  const { username, password, search, hash, href } = new URL(text);
  if (!username && !password && !search && !hash) return [kind, href];
  throw invalid(
    `Everyone in the project can read the ${kind} registry's URL, so it takes no credentials and no query; put those in a secret file, such as ~/.npmrc or ~/.netrc.`,
  );
}
