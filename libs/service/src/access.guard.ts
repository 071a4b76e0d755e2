import type { Metadata } from '@grpc/grpc-js';
import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { Duplex } from 'node:stream';
import { type Caller, Signer } from '#identity';
import { Refusal } from '#refusal';
import { Allow, authorise, type Scope } from './access.js';

const callers = new WeakMap<Metadata, Caller>();

export function callerOf(metadata: Metadata): Caller {
  return callers.get(metadata) ?? { kind: 'nobody' };
}

export interface Call extends Duplex {
  metadata: Metadata;
  cancelled: boolean;
  /** Unset where the requests are a stream. */
  request?: Scope;
}

/** Nest passes the request, the metadata and the call; for a stream of requests, the call alone. */
export function callOf(args: unknown[]): Call {
  return (args[2] ?? args[0]) as Call;
}

@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    private readonly signer: Signer,
    private readonly reflector: Reflector,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const { metadata, request = {} } = callOf(context.getArgs());
    const signed = String(metadata.get('authorization')[0]).replace(/^Bearer /, '');
    const caller = await this.signer.verify(signed).catch(() => {
      const sentence =
        'This address takes only calls that the gateway has signed; call the gateway.';
      throw new Refusal('UNAUTHENTICATED', 'UNSIGNED', sentence);
    });
    // People type keys in any case.
    if (typeof request.project === 'string') request.project = request.project.toUpperCase();
    // Only the project's part, since a revert goes by a key such as C-revert-3.
    if (typeof request.card === 'string')
      request.card = request.card.replace(/^[^-]*/, (project) => project.toUpperCase());
    authorise(caller, this.reflector.get(Allow, context.getHandler()), request);
    callers.set(metadata, caller);
    return true;
  }
}
