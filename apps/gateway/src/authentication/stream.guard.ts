import { Injectable } from '@nestjs/common';
import { isDeepStrictEqual } from 'node:util';
import { projectsOf } from '#identity';
import { Loop } from '#loop';
import { Refusal } from '#refusal';
import { Shutdown } from '#service';
import { GatewaySettings } from '../settings.js';
import { Authenticator, type OutsideCaller } from './authenticator.js';
import { Revocations } from './revocations.js';

interface OpenStream {
  authorization: string | undefined;
  caller: OutsideCaller;
  /** Aborted when the stream is over. */
  signal: AbortSignal;
}

/** A service authorises a stream only as it opens. This ends it when that no longer holds. */
@Injectable()
export class StreamGuard {
  /** For what nobody announces: expiry, the end of a round, and an announcement that was lost. */
  private readonly periodMs: number;

  constructor(
    private readonly authenticator: Authenticator,
    private readonly revocations: Revocations,
    private readonly shutdown: Shutdown,
    settings: GatewaySettings,
  ) {
    this.periodMs = settings.STREAM_RECHECK_MS;
  }

  /** Returns a signal that follows the stream's, and is aborted with a Refusal at a stop or a loss of access. */
  watch({ authorization, caller, signal }: OpenStream): AbortSignal {
    if (caller.kind === 'nobody' || signal.aborted) return signal;
    const ended = new AbortController();
    const recheck = async () => {
      if (!rolesDiffer(caller, await this.authenticator.identify(authorization))) return;
      const sentence = 'Your roles have changed since this stream was opened; open it again.';
      ended.abort(new Refusal('ABORTED', 'ROLES_CHANGED', sentence));
    };
    const loop = new Loop(recheck, {
      periodMs: this.periodMs,
      onError(error) {
        if (error instanceof Refusal && !error.retryable) ended.abort(error);
      },
    });
    const endings = idsBehind(caller).map((id) => this.revocations.listen(id, loop.wake));
    signal.addEventListener('abort', () => ended.abort(signal.reason));
    ended.signal.addEventListener('abort', () => {
      for (const end of endings) end();
      void loop.stop();
    });
    this.shutdown.onStop(ended.signal, (refusal) => ended.abort(refusal));
    // The first check covers a revocation that came before the listening began.
    loop.wake();
    return ended.signal;
  }
}

/** The ids under which a change to this caller's access is announced. */
function idsBehind(caller: Exclude<OutsideCaller, { kind: 'nobody' }>): string[] {
  if (caller.kind === 'runner') return [caller.id, ...caller.projects];
  return caller.kind === 'key' && caller.maker ? [caller.id, caller.maker] : [caller.id];
}

/** A raised role counts too, since the service goes on showing what the old one may see. */
function rolesDiffer(before: OutsideCaller, now: OutsideCaller): boolean {
  if (before.kind === 'runner') {
    const allowed = projectsOf(now);
    return allowed !== 'all' && before.projects.some((project) => !allowed.includes(project));
  }
  return !isDeepStrictEqual(standingOf(before), standingOf(now));
}

function standingOf(caller: OutsideCaller) {
  if (caller.kind === 'key') return [caller.maker, caller.roles];
  // An admin owns every project, whatever their roles. A merge changes a person's id.
  return caller.kind === 'person' && [caller.id, caller.admin || caller.roles];
}
