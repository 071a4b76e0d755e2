import { Injectable } from '@nestjs/common';
import { isDeepStrictEqual } from 'node:util';
import { projectsOf } from '#identity';
import { Loop } from '#loop';
import { Refusal } from '#refusal';
import { Shutdown } from '#service';
import { RevocationService } from '../people/revocation.service.js';
import { GatewaySettings } from '../settings.js';
import { Authenticator, type ExternalCaller } from './authenticator.service.js';

interface OpenStream {
  authorization: string | undefined;
  caller: ExternalCaller;
  /** Aborted when the stream is over. */
  signal: AbortSignal;
}

/** Ends a stream when its caller's access changes. Services authorise a stream only as it opens. */
@Injectable()
export class StreamAccessService {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly revocations: RevocationService,
    private readonly shutdown: Shutdown,
    private readonly settings: GatewaySettings,
  ) {}

  /** The result aborts with the stream, or with a Refusal on shutdown or a change of access. */
  watch({ authorization, caller, signal }: OpenStream): AbortSignal {
    if (caller.kind === 'nobody' || signal.aborted) return signal;
    const ended = new AbortController();
    const recheck = async () => {
      if (!accessDiffers(caller, await this.authenticator.identify(authorization))) return;
      const sentence = 'Your roles have changed since this stream was opened; open it again.';
      ended.abort(new Refusal('ABORTED', 'ROLES_CHANGED', sentence));
    };
    const loop = new Loop(recheck, {
      // Polling catches expired tokens, ended rounds and lost announcements.
      periodMs: this.settings.STREAM_RECHECK_MS,
      onError(error) {
        if (error instanceof Refusal && !error.retryable) ended.abort(error);
      },
    });
    const unsubscribes = revocationIdsOf(caller).map((id) =>
      this.revocations.listen(id, loop.wake),
    );
    signal.addEventListener('abort', () => ended.abort(signal.reason));
    ended.signal.addEventListener('abort', () => {
      for (const unsubscribe of unsubscribes) unsubscribe();
      void loop.stop();
    });
    this.shutdown.onStop(ended.signal, (refusal) => ended.abort(refusal));
    // The first check catches a revocation that came before the listeners were added.
    loop.wake();
    return ended.signal;
  }
}

/** The ids under which a change to this caller's access is announced. */
function revocationIdsOf(caller: Exclude<ExternalCaller, { kind: 'nobody' }>): string[] {
  if (caller.kind === 'runner') return [caller.id, ...caller.projects];
  return caller.kind === 'key' && caller.maker ? [caller.id, caller.maker] : [caller.id];
}

/** A raised role counts too, because the service still filters the stream by the old role. */
function accessDiffers(before: ExternalCaller, now: ExternalCaller): boolean {
  if (before.kind === 'runner') {
    const allowed = projectsOf(now);
    return allowed !== 'all' && before.projects.some((project) => !allowed.includes(project));
  }
  return !isDeepStrictEqual(accessOf(before), accessOf(now));
}

function accessOf(caller: ExternalCaller) {
  if (caller.kind === 'key') return [caller.maker, caller.roles];
  // An admin owns every project, whatever their roles. A merge changes a person's id.
  return caller.kind === 'person' && [caller.id, caller.admin || caller.roles];
}
