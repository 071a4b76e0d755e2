import type { DescMethod } from '@bufbuild/protobuf';
import { MethodOptions_IdempotencyLevel } from '@bufbuild/protobuf/wkt';
import { Injectable } from '@nestjs/common';
import type { Caller } from '#identity';
import { Refusal } from '#refusal';
import { Logger } from '#telemetry';
import { Authenticator } from '../authentication/authenticator.js';
import {
  actionOf,
  actorOf,
  answerOf,
  type AuditedCall,
  type Entry,
  entryOf,
  learnFrom,
  newEntry,
  requestOf,
  type Via,
} from './entry.js';
import { Targets } from './entry.target.js';
import { EntryWriter } from './entry.writer.js';
import { clip } from './request.summary.js';

/** Runners' reports, and a tool's call, whose changes are recorded one by one. */
const UNRECORDED = new Set([
  'RunnerService/Connect',
  'RunnerService/ReportAttempt',
  'TranscriptService/AppendTranscript',
  'DemoService/UploadDemoFile',
  'ToolService/CallTool',
]);

const ISSUED_TOKEN = /ym_(login|runner)_[0-9a-f]{64}/;

function isRecorded(method: DescMethod): boolean {
  const reads = method.idempotency === MethodOptions_IdempotencyLevel.NO_SIDE_EFFECTS;
  return !reads && !UNRECORDED.has(actionOf(method));
}

/** Records each change before it is made, so that a gateway that is killed loses only outcomes. */
@Injectable()
export class AuditTrail {
  constructor(
    private readonly writer: EntryWriter,
    private readonly authenticator: Authenticator,
    private readonly targets: Targets,
    private readonly logger: Logger,
  ) {}

  /** `make` makes the call, and resolves to its first response. Of reads, only denials are kept. */
  async call<Response extends Uint8Array | void>(call: AuditedCall, make: () => Promise<Response>) {
    if (!isRecorded(call.method)) {
      return make().catch((error: unknown) => {
        const denied = error instanceof Refusal && error.code === 'PERMISSION_DENIED';
        if (denied) this.writer.soon({ ...entryOf(call), ...failureOf(error) });
        throw error;
      });
    }
    const request = requestOf(call);
    const entry = entryOf(call, request);
    // Before the call, which may delete it. It is kept only if the caller turns out to have the right.
    const named = request && (await this.targets.namedIn(request));
    const response = await this.attempt(entry, make);
    if (response) {
      const newcomer = call.caller.kind === 'nobody' && (await this.newcomerIn(response));
      const answer = answerOf(call.method, response);
      const done = { ...entry, ...learnFrom(call.method, entry, request, answer), ...newcomer };
      const target = named ?? (answer && (await this.targets.namedIn(answer)));
      this.writer.soon({
        ...done,
        project: done.project || (target?.project ?? ''),
        target: target ? clip(target.name) : done.target,
        outcome: 'done',
      });
    }
    return response;
  }

  /** For a change that passes no door. `actorIn` names who it turned out to be for. */
  async act<T>(
    { caller, via, action }: { caller: Caller; via: Via; action: string },
    make: () => Promise<T>,
    actorIn: (result: T) => Caller | Promise<Caller> = () => caller,
  ): Promise<T> {
    const entry = newEntry(caller, via, action);
    const result = await this.attempt(entry, make);
    this.writer.soon({ ...entry, ...actorOf(await actorIn(result)), outcome: 'done' });
    return result;
  }

  /** For a sign-in that passes no door. */
  signIn<T extends { token: string }>(via: Via, action: string, make: () => Promise<T>) {
    return this.act({ caller: { kind: 'nobody' }, via, action }, make, ({ token }) =>
      this.holderOf(token),
    );
  }

  private async attempt<T>(entry: Entry, make: () => Promise<T>): Promise<T> {
    await this.writer.now(entry).catch((err: unknown) => {
      this.logger.error({ err }, 'The audit log could not be written');
      const sentence = 'The gateway cannot write its audit log, so nothing was changed; try again.';
      throw new Refusal('UNAVAILABLE', 'UNREACHABLE', sentence);
    });
    try {
      return await make();
    } catch (error) {
      // Or else anybody at all could fill the disk.
      const stranger = error instanceof Refusal && error.reason === 'NOT_SIGNED_IN';
      if (stranger) await this.writer.erase(entry).catch(() => undefined);
      else this.writer.soon({ ...entry, ...failureOf(error) });
      throw error;
    }
  }

  /** Who signs in or enrols is nobody until the answer, which holds their token. */
  private async newcomerIn(response: Uint8Array) {
    const token = ISSUED_TOKEN.exec(Buffer.from(response).toString('latin1'))?.[0];
    return token ? actorOf(await this.holderOf(token)) : {};
  }

  private holderOf(token: string): Promise<Caller> {
    return this.authenticator.identify(`Bearer ${token}`).catch(() => ({ kind: 'nobody' }));
  }
}

function failureOf(error: unknown): Pick<Entry, 'outcome' | 'result'> {
  if (!(error instanceof Refusal)) return { outcome: 'unknown', result: '' };
  return { outcome: error.retryable ? 'unknown' : 'refused', result: clip(error.message, 300) };
}
