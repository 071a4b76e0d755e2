import { type handleUnaryCall, Server, ServerCredentials } from '@grpc/grpc-js';
import assert from 'node:assert/strict';
import { promisify } from 'node:util';
import { Refusal } from '#refusal';
import { encode, type ServiceDefinition, statusOfRefusal } from '#rpc';

type Methods = Record<string, (request: never) => unknown>;

/**
 * Serves unary methods from plain functions, which may throw a Refusal. Returns a function that
 * stops the server.
 */
export async function serveFake(address: string, services: [ServiceDefinition, Methods][]) {
  const server = new Server();
  for (const [{ fullName, methods }, implementation] of services) {
    for (const [key, answer] of Object.entries(implementation)) {
      const method = methods[key];
      assert(method, `${fullName} has no method ${key}.`);
      const { name, requestType, responseType } = method;
      const handle: handleUnaryCall<unknown, unknown> = ({ request }, reply) => {
        Promise.resolve(request as never)
          .then(answer)
          .then(
            (response) => reply(null, response),
            (error: Error) => reply(error instanceof Refusal ? statusOfRefusal(error) : error),
          );
      };
      server.register(
        `/${fullName}/${name}`,
        handle,
        (response) => encode(responseType, responseType.create(response)),
        (bytes) => requestType.decode(bytes),
        'unary',
      );
    }
  }
  await promisify(server.bindAsync.bind(server))(address, ServerCredentials.createInsecure());
  return () => server.forceShutdown();
}
