import { Server, ServerCredentials } from '@grpc/grpc-js';
import { promisify } from 'node:util';
import { Refusal } from '#refusal';
import { encode, type ServiceDefinition, statusOfRefusal } from '#rpc';

type Methods = Record<string, (request: never) => unknown>;

/** Serves unary methods from plain functions, which may throw a Refusal. Returns its stop. */
export async function serveFake(address: string, services: [ServiceDefinition, Methods][]) {
  const server = new Server();
  for (const [{ fullName, methods }, implementation] of services) {
    for (const [key, answer] of Object.entries(implementation)) {
      const { name, requestType, responseType } = methods[key];
      const handle = async ({ request }, reply) => {
        try {
          reply(null, await answer(request as never));
        } catch (error) {
          reply(error instanceof Refusal ? statusOfRefusal(error) : error);
        }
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
  await promisify(server.bindAsync).call(server, address, ServerCredentials.createInsecure());
  return () => server.forceShutdown();
}
