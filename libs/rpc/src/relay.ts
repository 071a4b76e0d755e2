import type { Client } from './client.js';
import { encode, type ServiceDefinition } from './definition.js';

/** Makes the unary call PACKAGE.SERVICE/METHOD. */
export type Send = (rpc: string, request: Uint8Array) => Promise<Uint8Array>;

/** A client of a service's unary RPCs, for a caller that has its own way of sending them. */
export function clientOver<D extends ServiceDefinition>(service: D, send: Send): Client<D> {
  const calls = Object.entries(service.methods).map(
    ([key, { name, requestType, responseType }]) => [
      key,
      async (request: unknown) => {
        const bytes = encode(requestType, requestType.create(request));
        return responseType.decode(await send(`${service.fullName}/${name}`, bytes));
      },
    ],
  );
  return Object.fromEntries(calls) as Client<D>;
}
