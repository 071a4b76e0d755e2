import { topics } from '#bus';
import { LoginServiceDefinition } from '#contracts/gateway/v1/login';
import { InvitationServiceDefinition } from '#contracts/gateway/v1/people';
import { Connection } from '#rpc';
import { freeAddress, openTestbed, service, until } from '#testing';
import { start } from '../src/main.js';

export const codeOf = (url) => new URL(url).hash.slice(1);

/** Settings for a further replica in the same testbed. */
export async function replicaAddresses() {
  return {
    YARDMASTER_HTTP_LISTEN: await freeAddress(),
    YARDMASTER_GRPC_LISTEN: await freeAddress(),
    YARDMASTER_GATEWAY_LISTEN: await freeAddress(),
  };
}

/** A testbed with a running gateway and its admin, and ways to call it as an outsider would. */
export async function openGateway(settings = {}) {
  const testbed = await openTestbed({
    YARDMASTER_HTTP_LISTEN: await freeAddress(),
    YARDMASTER_GRPC_LISTEN: await freeAddress(),
    ...settings,
  });
  await testbed.start(start);
  const url = `http://${testbed.env.YARDMASTER_HTTP_LISTEN}`;
  const connections = [];

  function client(definition, token?, address = testbed.env.YARDMASTER_GRPC_LISTEN) {
    const connection = new Connection(address, { peer: 'The gateway', token });
    connections.push(connection);
    return connection.client(definition);
  }
  const whoIs = (token) => client(LoginServiceDefinition, token).getCaller({});
  const operator = testbed.client(LoginServiceDefinition, service);
  const { token: admin } = await operator.signInOperator({ name: 'operator' });
  let people = 0;

  return {
    testbed,
    url,
    admin,
    client,
    whoIs,

    post(rpc, body, headers = {}, signal?) {
      return fetch(`${url}/yardmaster.${rpc}`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...headers },
        body: typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body),
        signal,
      });
    },

    /** Announces a project as the board would, and waits until its creator owns it. */
    async createProject(key, creator = admin) {
      await testbed.publish(topics.project, { key, creator: (await whoIs(creator)).id });
      await until(async () => (await whoIs(creator)).roles[key]);
    },

    /** A new person with this role. */
    async join(project, role, name = `${role} ${++people}`) {
      const invitations = client(InvitationServiceDefinition, admin);
      const { url } = await invitations.createInvitation({ project, role });
      const visitor = client(InvitationServiceDefinition);
      const { login } = await visitor.acceptInvitation({ code: codeOf(url), name });
      return { token: login.token, id: (await whoIs(login.token)).id, name };
    },

    async close() {
      for (const connection of connections) connection.close();
      await testbed.close();
    },
  };
}

/** One message of a Connect stream. */
export function envelope(json) {
  const body = Buffer.from(JSON.stringify(json));
  const head = Buffer.alloc(5);
  head.writeUInt32BE(body.length, 1);
  return Buffer.concat([head, body]);
}
