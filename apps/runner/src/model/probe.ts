import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import type { Admitted } from './admission.js';
import type { Signer } from './cloud-signers.js';
import { refusesCredential } from './replies.js';

const EMPTY = Buffer.from('{}');
const TIME_LIMIT_MS = 10_000;

/**
 * Whether the model now refuses a credential that it has accepted. This repeats an accepted call
 * with an empty body, which costs nothing: a good key gets a complaint about the body.
 */
export async function isRefusedNow(accepted: Admitted, agent: http.Agent, signer?: Signer) {
  const { url } = accepted;
  const kept = Object.entries(accepted.headers).filter(([name]) => name !== 'content-encoding');
  const own = { ...Object.fromEntries(kept), 'content-length': `${EMPTY.length}` };
  const signed = await signer?.sign({ ...accepted, headers: own }, 'POST', EMPTY);
  const signal = AbortSignal.timeout(TIME_LIMIT_MS);
  const options = { method: 'POST', headers: signed?.headers ?? own, agent, signal };
  const request = (url.protocol === 'https:' ? https : http).request(url, options);
  request.on('error', () => undefined).end(EMPTY);
  const [reply] = (await once(request, 'response')) as [IncomingMessage];
  const said = `${String(reply.headers['x-amzn-errortype'] ?? '')}${await text(reply)}`;
  return refusesCredential(reply.statusCode ?? 0, said);
}
