import type { DescMethod } from '@bufbuild/protobuf';
import { MethodOptions_IdempotencyLevel } from '@bufbuild/protobuf/wkt';
import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import type { Caller } from '#identity';
import { Refusal } from '#refusal';
import { Logger } from '#telemetry';
import { Authenticator } from '../authentication/authenticator.service.js';
import { EntryWriter } from './entry-writer.service.js';
import {
  actionOf,
  actorOf,
  type AuditedCall,
  detailsFromResponse,
  type Entry,
  entryOf,
  newEntry,
  requestOf,
  responseOf,
  type Via,
} from './entry.js';
import { clip } from './request-summary.js';
import { targetIn } from './targets.js';

/** Runners' reports are not audited. Nor is CallTool, since each call that a tool makes is. */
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
    private readonly database: Database,
    private readonly logger: Logger,
  ) {}

  /** `make` runs the call and returns its first response. A read is recorded only if it is denied. */
  async call<Response extends Uint8Array | void>(call: AuditedCall, make: () => Promise<Response>) {
    if (!isRecorded(call.method)) {
      return make().catch((error: unknown) => {
        const denied = error instanceof Refusal && error.code === 'PERMISSION_DENIED';
        if (denied) this.writer.writeLater({ ...entryOf(call), ...failureOf(error) });
        throw error;
      });
    }
    const request = requestOf(call);
    const entry = entryOf(call, request);
    // Name the target first, as the call may delete it. The name is stored only on success.
    const named = request && (await targetIn(this.database.manager, request));
    const response = await this.attempt(entry, make);
    if (response) {
      const newActor = call.caller.kind === 'nobody' && (await this.newActorIn(response));
      const answer = responseOf(call.method, response);
      const done = {
        ...entry,
        ...detailsFromResponse(call.method, entry, request, answer),
        ...newActor,
      };
      const target = named ?? (answer && (await targetIn(this.database.manager, answer)));
      this.writer.writeLater({
        ...done,
        project: done.project || (target?.project ?? ''),
        target: target ? clip(target.name) : done.target,
        outcome: 'done',
      });
    }
    return response;
  }

  /** Audits a change that bypasses the proxy. `actorIn` finds the actor from the result. */
  async act<T>(
    { caller, via, action }: { caller: Caller; via: Via; action: string },
    make: () => Promise<T>,
    actorIn: (result: T) => Caller | Promise<Caller> = () => caller,
  ): Promise<T> {
    const entry = newEntry(caller, via, action);
    const result = await this.attempt(entry, make);
    this.writer.writeLater({ ...entry, ...actorOf(await actorIn(result)), outcome: 'done' });
    return result;
  }

  /** Audits a sign-in that bypasses the proxy. */
  signIn<T extends { token: string }>(via: Via, action: string, make: () => Promise<T>) {
    return this.act({ caller: { kind: 'nobody' }, via, action }, make, ({ token }) =>
      this.callerOf(token),
    );
  }

  private async attempt<T>(entry: Entry, make: () => Promise<T>): Promise<T> {
    await this.writer.writeNow(entry).catch((err: unknown) => {
      this.logger.error({ err }, 'The audit log could not be written');
      const sentence = 'The gateway cannot write its audit log, so nothing was changed; try again.';
      throw new Refusal('UNAVAILABLE', 'UNREACHABLE', sentence);
    });
    try {
      return await make();
    } catch (error) {
      // Calls without a login leave no entry, or anybody could fill the disk.
      const anonymous = error instanceof Refusal && error.reason === 'NOT_SIGNED_IN';
      if (anonymous) await this.writer.erase(entry).catch(() => undefined);
      else this.writer.writeLater({ ...entry, ...failureOf(error) });
      throw error;
    }
  }

  /** A caller who signs in or enrols is anonymous, so the token in the response identifies them. */
  private async newActorIn(response: Uint8Array) {
    const token = ISSUED_TOKEN.exec(Buffer.from(response).toString('latin1'))?.[0];
    return token ? actorOf(await this.callerOf(token)) : {};
  }

  private callerOf(token: string): Promise<Caller> {
    return this.authenticator.identify(`Bearer ${token}`).catch(() => ({ kind: 'nobody' }));
  }
}

function failureOf(error: unknown): Pick<Entry, 'outcome' | 'result'> {
  if (!(error instanceof Refusal)) return { outcome: 'unknown', result: '' };
  return { outcome: error.retryable ? 'unknown' : 'refused', result: clip(error.message, 300) };
}
