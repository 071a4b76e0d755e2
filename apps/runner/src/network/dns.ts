import type { Socket } from 'node:dgram';
import { decode, encode, RECURSION_AVAILABLE, RECURSION_DESIRED } from 'dns-packet';
import { bareHost } from '#job-environment';

const NO_SUCH_NAME = 3;

/** Answers a job's DNS queries. None is passed on, so a name cannot carry data out. */
export function answerDns(socket: Socket, addressOf: (name: string) => Promise<string>): void {
  socket.on('message', (query, { address, port }) => {
    reply(query, addressOf).then(
      (packet) => socket.send(packet, port, address, () => undefined),
      () => undefined,
    );
  });
}

async function reply(query: Buffer, addressOf: (name: string) => Promise<string>) {
  const { id, questions = [] } = decode(query);
  const { name = '', type } = questions[0] ?? {};
  const host = bareHost(name);
  const wantsAddress = type === 'A' || type === 'AAAA';
  const find = async () => (host.endsWith('.localhost') ? '127.0.0.1' : addressOf(host));
  const data = wantsAddress ? await find().catch(() => undefined) : undefined;
  return encode({
    id,
    type: 'response',
    flags: RECURSION_DESIRED | RECURSION_AVAILABLE | (data ? 0 : NO_SUCH_NAME),
    questions: questions.slice(0, 1),
    answers: data && type === 'A' ? [{ type, name, ttl: 60, data }] : [],
  });
}
