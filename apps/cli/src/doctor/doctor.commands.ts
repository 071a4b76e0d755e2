import type { Command } from 'commander';
import { once } from 'node:events';
import { connect } from 'node:net';
import { configuredProxies } from '#company-proxy';
import { FleetServiceDefinition, type Runner } from '#contracts/fleet/v1/fleet';
import { LoginServiceDefinition } from '#contracts/gateway/v1/login';
import { findProgram, installCommand, type Program, type ProgramName } from '#embedded';
import { allPages } from '#paging';
import { client, remoteServer } from '../api/client.js';
import { HOME } from '../home/files.js';
import { liveState, notRunning } from '../home/state.js';
import { loadRunner, useGit } from '../runner/this-machine.js';
import { requireReachable, type Store, STORES } from '../server/stores.js';
import { print, sentenceOf } from '../terminal/output.js';
import { table } from '../terminal/table.js';

const SIGN_IN_SUFFIX = ' sign-in';
const MOST_NAMED = 5;
const CONNECT_MS = 5000;

interface Diagnosis {
  name: string;
  /** A note is about something that is not set up, and that not everyone needs. */
  state: 'ok' | 'note' | 'problem';
  /** Includes the remedy, unless the state is `ok`. */
  message: string;
}

export function addCommands(program: Command): void {
  program
    .command('doctor')
    .description('check this machine and the server, and say how to put problems right')
    .action(async () => {
      const findings = await diagnoseAll();
      const problems = findings.filter(({ state }) => state === 'problem');
      print({ ok: problems.length === 0, findings }, () =>
        table(findings.map(({ state, name, message }) => [state, name, message])),
      );
      if (problems.length === 0) return;
      const names = problems.map(({ name }) => name).join(', ');
      throw new Error(`There are problems with: ${names}; the report gives the remedy for each.`);
    });
}

/** Runs every diagnosis. None of them changes or downloads anything. */
async function diagnoseAll(): Promise<Diagnosis[]> {
  const findings = await Promise.all([
    // The program's launcher has already turned away any other Node.
    diagnose('Node', () => process.versions.node),
    diagnose('git', () => useGit(installed('git'))),
    ...STORES.map((store) => diagnose(store.title, () => diagnoseStore(store))),
    diagnose('tmux', () => installed('tmux').path),
    diagnose('Company proxy', diagnoseProxies),
  ]);
  const [machine, { findings: server, runners }] = await Promise.all([
    diagnoseMachine(),
    diagnoseServer(),
  ]);
  return [
    ...findings,
    ...machine.map((each) => forThisShell(each, runners)),
    ...server,
    ...signInsOf(runners),
  ];
}

/** `probe` returns the message for `ok`, or throws the problem. */
async function diagnose(name: string, probe: () => string | Promise<string>): Promise<Diagnosis> {
  try {
    return { name, state: 'ok', message: await probe() };
  } catch (error) {
    return { name, state: 'problem', message: sentenceOf(error) };
  }
}

function installed(name: ProgramName): Program {
  const program = findProgram(name);
  if (program) return program;
  throw new Error(
    `${name} is not installed; \`yardmaster up\` fetches it where apt is at hand, or run: ${installCommand(name)}`,
  );
}

async function diagnoseStore(store: Store): Promise<string> {
  const url = process.env[store.variable];
  if (url) return `It accepts connections at ${await requireReachable(store, url)}.`;
  if (remoteServer()) return 'Not needed here, since the server is elsewhere.';
  return installed(store.program).path;
}

async function diagnoseProxies(): Promise<string> {
  const proxies = configuredProxies().map((proxy) => new URL(proxy));
  if (proxies.length === 0) return 'None is set, so calls go out directly.';
  for (const { protocol, host, hostname, port } of proxies) {
    const usual = { 'http:': 80, 'https:': 443 }[protocol] ?? 1080;
    const address = { host: hostname.replace(/[[\]]/g, ''), port: Number(port) || usual };
    const socket = connect(address);
    await once(socket, 'connect', { signal: AbortSignal.timeout(CONNECT_MS) })
      .catch(() => {
        throw new Error(
          `The proxy ${host} does not answer; correct HTTPS_PROXY and HTTP_PROXY, or unset them.`,
        );
      })
      .finally(() => socket.destroy());
  }
  const hosts = new Set(proxies.map(({ host }) => host));
  return `Calls go through ${[...hosts].join(' and ')}, which accepts connections.`;
}

async function diagnoseMachine(): Promise<Diagnosis[]> {
  const { diagnoseRunner } = await loadRunner();
  const diagnoses = await diagnoseRunner(HOME, { bwrap: findProgram('bwrap')?.path });
  return diagnoses.map(({ name, ok, optional, message }) => ({
    name,
    state: ok ? 'ok' : optional ? 'note' : 'problem',
    message,
  }));
}

async function diagnoseServer(): Promise<{ findings: Diagnosis[]; runners: Runner[] }> {
  let runners: Runner[] = [];
  if (!remoteServer() && !process.env.YARDMASTER_ENCRYPTION_KEY && !liveState()) {
    return {
      findings: [{ name: 'Server', state: 'note', message: notRunning().message }],
      runners,
    };
  }
  const server = await diagnose('Server', async () => {
    const { name } = await client(LoginServiceDefinition).getCaller({});
    return `It answers, and knows you as ${name}.`;
  });
  if (server.state !== 'ok') return { findings: [server], runners };
  const fleet = await diagnose('Runners', async () => {
    runners = await allPages('runners', (page) => client(FleetServiceDefinition).listRunners(page));
    return diagnoseRunners(runners);
  });
  return { findings: [server, fleet], runners: runners.filter(({ connected }) => connected) };
}

function diagnoseRunners(runners: Runner[]): string {
  const connected = runners.filter((runner) => runner.connected);
  const able = connected.filter(({ advertisement }) => !advertisement?.unavailable);
  const recording = able.filter(({ advertisement }) => !advertisement?.cannotRecord);
  if (able.length > 0) {
    return `${able.length} of ${runners.length} can take jobs, and ${recording.length} can record demo videos.`;
  }
  throw new Error(
    connected[0]?.advertisement?.unavailable ??
      'No runner is connected; start one with `yardmaster runner start`, or run `yardmaster up` without --no-runner.',
  );
}

/**
 * A runner keeps the environment that it was started in, so this shell's sign-in says nothing about
 * a running one. While a runner is connected, the diagnosis is therefore only a note.
 */
export function forThisShell(diagnosis: Diagnosis, connected: Runner[]): Diagnosis {
  if (!diagnosis.name.endsWith(SIGN_IN_SUFFIX)) return diagnosis;
  const state = connected.length > 0 ? 'note' : diagnosis.state;
  return {
    ...diagnosis,
    state,
    message: `For a runner that is started from this shell: ${diagnosis.message}`,
  };
}

/** Diagnoses each agent program's sign-in from what the connected runners advertise. */
export function signInsOf(connected: Runner[]): Diagnosis[] {
  const offers = connected.flatMap(({ name: runner, advertisement }) =>
    (advertisement?.programs ?? [])
      .filter(({ name, problem }) => !problem && name !== 'command')
      .map((program) => ({ ...program, runner })),
  );
  return [...new Set(offers.map(({ name }) => name))].map((program) => {
    const all = offers.filter(({ name }) => name === program);
    const lacking = all.filter(({ signInHint }) => signInHint);
    const name = `${program} on the runners`;
    if (lacking.length === 0) {
      const sources = [...new Set(all.flatMap(({ signInSource }) => signInSource ?? []))];
      const used = sources.length > 0 ? ` In use: ${sources.join('; ')}.` : '';
      return { name, state: 'ok', message: `No sign-in is missing on ${namesOf(all)}.${used}` };
    }
    return { name, state: 'problem', message: `On ${namesOf(lacking)}: ${lacking[0]?.signInHint}` };
  });
}

function namesOf(offers: { runner: string }[]): string {
  const names = offers.slice(0, MOST_NAMED).map(({ runner }) => runner);
  const rest = offers.length - names.length;
  return rest > 0 ? `${names.join(', ')} and ${rest} more` : names.join(', ');
}
