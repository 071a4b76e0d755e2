import { randomUUID } from 'node:crypto';
import { type Outcome, type Progress, Result } from '#contracts/dispatcher/v1/job';
import {
  Advertisement,
  type Assignment,
  type ConnectRequest,
  type Instruction,
  RunnerServiceDefinition,
  type Welcome,
} from '#contracts/dispatcher/v1/runner';
import type { CallerOf } from '#identity';
import { RUNNER_PROTOCOL } from '#installation';
import { Mailbox } from '#loop';
import type { Refusal } from '#refusal';
import type { Client } from '#rpc';
import { until } from './until.js';
import type { Testbed } from './testbed.js';

type RunnerClient = Client<RunnerServiceDefinition>;

/** Speaks the runner's side of the protocol on a real stream, and runs nothing. */
export class SimulatedRunner {
  readonly assignments: Assignment[] = [];
  readonly instructions: Instruction[] = [];
  /** The attempts that its heartbeats list. */
  readonly held = new Set<string>();
  /** Called with each assignment, for a runner that works by itself. */
  onAssignment?: (assignment: Assignment) => unknown;
  /** Resolves when the latest stream has ended, with the refusal if there was one. */
  ended?: Promise<Refusal | undefined>;
  private advertisement: Advertisement;
  private requests?: Mailbox<ConnectRequest>;
  private heartbeat?: NodeJS.Timeout;
  private hangUp?: AbortController;

  constructor(
    readonly id: string,
    private client: RunnerClient,
    advertisement: Partial<Advertisement> = {},
  ) {
    const programs = [{ name: 'command' }, { name: 'claude' }];
    const defaults = { version: 'simulated', roundSlots: 2, checkSlots: 2, programs };
    this.advertisement = Advertisement.create({
      ...defaults,
      protocol: RUNNER_PROTOCOL,
      ...advertisement,
    });
  }

  /** Opens a stream, perhaps to another replica. An earlier stream stays open, without heartbeats. */
  connect(client = this.client): Promise<Welcome> {
    this.fallSilent();
    this.client = client;
    const hangUp = (this.hangUp = new AbortController());
    const requests = (this.requests = new Mailbox(hangUp.signal));
    async function* sent() {
      for await (const batch of requests) yield* batch;
    }
    this.advertise();

    return new Promise((welcomed, refused) => {
      const receive = async (): Promise<undefined> => {
        for await (const response of client.connect(sent(), { signal: hangUp.signal })) {
          const { welcome, assignment, instruction } = response;
          if (assignment) this.accept(assignment);
          if (instruction) this.instructions.push(instruction);
          if (instruction?.stale) this.held.delete(instruction.attempt);
          if (!welcome) continue;
          this.heartbeat = setInterval(() => this.advertise(), welcome.heartbeatMs).unref();
          welcomed(welcome);
        }
      };
      this.ended = receive()
        .catch((refusal: Refusal) => (refused(refusal), refusal))
        .finally(() => {
          hangUp.abort();
          if (this.hangUp === hangUp) this.fallSilent();
        });
    });
  }

  /** Sends a heartbeat now, with these changes to the advertisement. */
  advertise(changes: Partial<Advertisement> = {}): void {
    this.advertisement = { ...this.advertisement, ...changes };
    this.requests?.put({ advertisement: this.advertisement, attempts: [...this.held] });
  }

  /** Stops the heartbeats and leaves the stream open, as a cut cable does. */
  fallSilent(): void {
    clearInterval(this.heartbeat);
  }

  async disconnect(): Promise<void> {
    this.hangUp?.abort();
    await this.ended;
  }

  /** Waits for the job's nth assignment to this runner. */
  assigned(job: string, nth = 1): Promise<Assignment> {
    return until(() => this.assignments.filter((each) => each.job?.id === job)[nth - 1]);
  }

  async report({ attempt }: Pick<Assignment, 'attempt'>, progress?: Partial<Progress>) {
    await this.client.reportAttempt({ attempt, progress });
  }

  /** Reports the outcome, by default a success. */
  async finish(
    { attempt }: Pick<Assignment, 'attempt'>,
    outcome: Partial<Outcome> = {},
    progress?: Partial<Progress>,
  ) {
    const result = Result.SUCCEEDED;
    await this.client.reportAttempt({ attempt, progress, outcome: { result, ...outcome } });
    this.held.delete(attempt);
  }

  private accept(assignment: Assignment): void {
    this.held.add(assignment.attempt);
    this.assignments.push(assignment);
    this.onAssignment?.(assignment);
  }
}

export function runnerCaller(caller: Partial<CallerOf<'runner'>> = {}): CallerOf<'runner'> {
  return { kind: 'runner', id: randomUUID(), name: 'simulated', projects: [], tags: [], ...caller };
}

interface RunnerOptions extends Partial<Advertisement> {
  caller?: CallerOf<'runner'>;
  /** The address of a dispatcher replica other than the testbed's first. */
  address?: string;
  onAssignment?: (assignment: Assignment, runner: SimulatedRunner) => unknown;
}

/** Connects a simulated runner straight to the testbed's dispatcher, and waits for its welcome. */
export async function connectRunner(testbed: Testbed, options: RunnerOptions = {}) {
  const { caller = runnerCaller(), address, onAssignment, ...advertisement } = options;
  const client = testbed.client(RunnerServiceDefinition, caller, address);
  const runner = new SimulatedRunner(caller.id, client, advertisement);
  runner.onAssignment = (assignment) => onAssignment?.(assignment, runner);
  await runner.connect();
  return runner;
}
