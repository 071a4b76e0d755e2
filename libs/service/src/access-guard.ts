import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { Signer } from '#identity';
import { Refusal } from '#refusal';
import { Allow, authorise } from './access.js';
import { callers, callOf } from './call.js';

/** Verifies the signed identity of a call, and checks it against the handler's `@Allow`. */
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
    // Only the project's part is upper-cased, since a revert has a key such as C-revert-3.
    if (typeof request.card === 'string')
      request.card = request.card.replace(/^[^-]*/, (project) => project.toUpperCase());
    authorise(caller, this.reflector.get(Allow, context.getHandler()), request);
    callers.set(metadata, caller);
    return true;
  }
}
