import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';

/** Below the range from which a system numbers outgoing connections. */
const PORTS = [20_000, 30_000] as const;

/**
 * A free TCP port. It stays unused until the app is up, so the UDP port of the same number is held
 * as a claim: every recording on the machine respects that, and it ends with the process.
 */
export async function claimPort(): Promise<{ port: number; release(): void }> {
  for (;;) {
    const port = randomInt(...PORTS);
    const claim = createSocket('udp4');
    try {
      await once(claim.bind(port, '127.0.0.1'), 'listening');
      const trial = createServer();
      await once(trial.listen(port, '127.0.0.1'), 'listening');
      await once(trial.close(), 'close');
      return { port, release: () => void claim.close() };
    } catch (error) {
      claim.close();
      if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    }
  }
}
