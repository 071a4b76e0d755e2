import { FleetServiceDefinition, type Runner } from '#contracts/fleet/v1/fleet';
import { LoginServiceDefinition } from '#contracts/gateway/v1/login';
import { findProgram, installCommand, type Program, type ProgramName } from '#embedded';
import { allPages } from '#paging';
import { client, remoteServer } from '../api/client.js';
import { HOME } from '../home/files.js';
import { liveState, notRunning } from '../home/state.js';
import { loadRunner } from '../runner/agents-at-work.js';
import { useGit } from '../server/git.js';
import { requireReachable, type Store, STORES } from '../server/stores.js';
import { sentenceOf } from '../terminal/output.js';
import { forThisShell, signInsOf } from './sign-ins.js';

export interface Finding {
  name: string;
  /** A note is about something that is not set up, and that not everyone needs. */
  state: 'ok' | 'note' | 'problem';
  /** Unless all is well, with the remedy. */
  message: string;
}

/** It changes nothing and fetches nothing. */
export async function examine(): Promise<Finding[]> {
  const findings = await Promise.all([
    // The program's launcher has already turned away any other Node.
    finding('Node', () => process.versions.node),
    finding('git', () => useGit(installed('git'))),
    ...STORES.map((store) => finding(store.title, () => examineStore(store))),
    finding('tmux', () => installed('tmux').path),
  ]);
  const [machine, { findings: server, runners }] = await Promise.all([
    examineMachine(),
    examineServer(),
  ]);
  return [
    ...findings,
    ...machine.map((each) => forThisShell(each, runners)),
    ...server,
    ...signInsOf(runners),
  ];
}

/** `look` returns what is well, or throws what is not. */
async function finding(name: string, look: () => string | Promise<string>): Promise<Finding> {
  try {
    return { name, state: 'ok', message: await look() };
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

async function examineStore(store: Store): Promise<string> {
  const url = process.env[store.variable];
  if (url) return `It accepts connections at ${await requireReachable(store, url)}.`;
  if (remoteServer()) return 'Not needed here, since the server is elsewhere.';
  return installed(store.program).path;
}

async function examineMachine(): Promise<Finding[]> {
  const { diagnoseRunner } = await loadRunner();
  const diagnoses = await diagnoseRunner(HOME, { bwrap: findProgram('bwrap')?.path });
  return diagnoses.map(({ name, ok, optional, message }) => ({
    name,
    state: ok ? 'ok' : optional ? 'note' : 'problem',
    message,
  }));
}

async function examineServer(): Promise<{ findings: Finding[]; runners: Runner[] }> {
  let runners: Runner[] = [];
  if (!remoteServer() && !process.env.YARDMASTER_ENCRYPTION_KEY && !liveState()) {
    return {
      findings: [{ name: 'Server', state: 'note', message: notRunning().message }],
      runners,
    };
  }
  const server = await finding('Server', async () => {
    const { name } = await client(LoginServiceDefinition).getCaller({});
    return `It answers, and knows you as ${name}.`;
  });
  if (server.state !== 'ok') return { findings: [server], runners };
  const fleet = await finding('Runners', async () => {
    runners = await allPages('runners', (page) => client(FleetServiceDefinition).listRunners(page));
    return examineRunners(runners);
  });
  return { findings: [server, fleet], runners: runners.filter(({ connected }) => connected) };
}

function examineRunners(runners: Runner[]): string {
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
