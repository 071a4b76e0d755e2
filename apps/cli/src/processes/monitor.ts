import { once } from 'node:events';
import { createServer } from 'node:http';
import { whyUnready } from '#telemetry';
import { type Address, addressInEnvironment, bareHost, formatAddress } from '../input/address.js';
import { sentenceOf } from '../terminal/output.js';

const SETTING = 'YARDMASTER_MONITOR_LISTEN';

interface Answer {
  status?: number;
  contentType?: string;
  body: string;
}

export const monitorAddress = () => addressInEnvironment(SETTING);

/** Answers probes and scrapes for as long as this process lives. */
export async function openMonitor(address: Address): Promise<void> {
  const server = createServer(({ url = '' }, response) => {
    void answer(url.replace(/\?.*/, ''))
      .catch((error): Answer => ({ status: 500, body: `${sentenceOf(error)}\n` }))
      .then(({ status = 200, contentType = 'text/plain; charset=utf-8', body }) => {
        response.writeHead(status, { 'content-type': contentType }).end(body);
      });
  });
  try {
    await once(server.listen(address.port, bareHost(address)), 'listening');
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const sentence = `${formatAddress(address)} cannot be opened (${code}); choose another address with ${SETTING}.`;
    throw new Error(sentence, { cause });
  }
}

async function answer(path: string): Promise<Answer> {
  switch (path) {
    case '/healthz':
      return { body: 'alive\n' };
    case '/readyz': {
      const causes = await whyUnready();
      return causes.length ? { status: 503, body: `${causes.join('\n')}\n` } : { body: 'ready\n' };
    }
    case '/metrics':
      return (await import('#telemetry/metrics')).scrape();
    default:
      return { status: 404, body: 'This port serves /healthz, /readyz and /metrics.\n' };
  }
}
