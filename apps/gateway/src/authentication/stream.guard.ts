import { Injectable } from '@nestjs/common';
import { hasRole, projectsOf } from '#identity';
import { Loop } from '#loop';
import { Refusal } from '#rpc';
import { Settings, Shutdown } from '#service';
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
    settings: Settings,
  ) {
    this.periodMs = settings.period('STREAM_RECHECK', 30_000);
  }

  /** Returns a signal that follows the stream's, and is aborted with a Refusal at a stop or a loss of access. */
  watch({ authorization, caller, signal }: OpenStream): AbortSignal {
    if (caller.kind === 'nobody' || signal.aborted) return signal;
    const ended = new AbortController();
    const recheck = async () => {
      if (!hasLostRole(caller, await this.authenticator.identify(authorization))) return;
      const sentence = 'Your roles have changed since this stream was opened; open it again.';
      ended.abort(new Refusal('ABORTED', 'ROLES_CHANGED', sentence));
    };
    const loop = new Loop(recheck, {
      periodMs: this.periodMs,
      onError(error) {
        if (error instanceof Refusal && !error.retryable) ended.abort(error);
      },
    });
    const ids = [caller.id, ...(caller.kind === 'runner' ? caller.projects : [])];
    const endings = ids.map((id) => this.revocations.listen(id, loop.wake));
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

function hasLostRole(before: OutsideCaller, now: OutsideCaller): boolean {
  if (before.kind === 'runner') {
    const allowed = projectsOf(now);
    return allowed !== 'all' && before.projects.some((project) => !allowed.includes(project));
  }
  if (before.kind !== 'person') return false;
  // An admin owns every project, without a role in any.
  if (before.admin) return !hasRole(now, '*', 'owner');
  return Object.entries(before.roles).some(([project, role]) => !hasRole(now, project, role));
}
