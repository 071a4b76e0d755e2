import { createProxyServer } from 'http-proxy-3';
import { HttpsProxyAgent } from 'https-proxy-agent';
import http, { type IncomingMessage, type ServerResponse } from 'node:http';
import https from 'node:https';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { proxyFor } from '#company-proxy';
import { type Outcome, Result } from '#contracts/dispatcher/v1/job';
import { signInRefused } from '../outcomes.js';
import { whenAborted } from '../signals.js';
import { admit, type Admitted } from './admission.js';
import { type Signer, signerFor } from './cloud-signers.js';
import { isRefusedNow } from './probe.js';
import { answerError, relay } from './replies.js';
import type { ModelAccess, ModelRoute } from './route.js';

/** A request to a cloud is held in memory to be signed. Neither Bedrock nor Vertex takes a larger one. */
const LARGEST_SIGNED = 32 * 1024 * 1024;

/** Some programs would retry a refused key for minutes, so the round ends after this many refusals in a row. */
const MOST_REFUSALS = 3;

interface Outgoing extends Pick<Admitted, 'headers'> {
  /** This is set if the body had to be read to be signed. */
  body?: Buffer;
  secrets?: string[];
}

/** One round's way to its model: it takes the placeholder out of each request, and adds the credential. */
export class ModelProxy {
  /** It does not listen by itself, since its port is in the job's network. */
  readonly server = http.createServer((request, response) => {
    this.forward(request, response).catch(() => response.destroy());
  });
  private readonly agents = new Map<string, http.Agent>();
  private readonly givenUp = new AbortController();
  /** The routes whose latest generating calls were refused, with how many were. */
  private readonly refusals = new Map<string, { sentence: string; count: number }>();
  /** Each route's first call that the model accepted. */
  private readonly accepted = new Map<string, Admitted>();
  private verdicts = Promise.resolve();
  private signer?: Signer;

  constructor(private readonly access: ModelAccess) {
    // Closing an idle connection could cross the program's next request, which would then fail.
    this.server.keepAliveTimeout = 0;
  }

  /** Runs an agent. If it gets nowhere because the credential is refused, the outcome says that. */
  async guard(ending: AbortSignal, run: (signal: AbortSignal) => Promise<Outcome>) {
    const problem = await Promise.race([this.signIn(), whenAborted(ending)]);
    if (problem) return signInRefused(problem);
    const ran = await run(AbortSignal.any([ending, this.givenUp.signal]));
    await this.verdicts;
    const [refusal] = this.refusals.values();
    const sentence = (this.givenUp.signal.reason as string | undefined) ?? refusal?.sentence;
    return sentence && ran.result !== Result.LIMITED ? signInRefused(sentence) : ran;
  }

  /** The first credential is fetched before the agent starts, which also loads all that a renewal needs. */
  private async signIn(): Promise<string | undefined> {
    const route = this.access.routes.find(({ cloud }) => cloud);
    if (!route?.cloud) return undefined;
    this.signer = await signerFor(route.cloud, this.agentFor);
    return this.signer.check().then(
      () => undefined,
      (error: Error) => noCredential(route, error),
    );
  }

  private async forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const admitted = admit(this.access, request);
    if ('status' in admitted) return answerError(response, admitted.status, admitted.message);
    const { route } = admitted;
    if (!route.cloud || !this.signer) return this.send(request, response, admitted);

    const { 'content-length': length = 0, 'transfer-encoding': chunked } = request.headers;
    if (chunked || Number(length) > LARGEST_SIGNED) {
      return answerError(response, 413, 'Send at most 32 MiB, with a Content-Length.');
    }
    const body = await buffer(request);
    await this.signer.sign(admitted, request.method ?? '', body).then(
      (signed) => this.send(request, response, admitted, { ...signed, body }),
      (error: Error) => {
        this.countRefusal(route, noCredential(route, error));
        answerError(response, 401, "The runner could not renew its cloud's credential.");
      },
    );
  }

  private send(
    request: IncomingMessage,
    response: ServerResponse,
    admitted: Admitted,
    { headers, body, secrets = [] }: Outgoing = admitted,
  ): void {
    const { url } = admitted;
    // Listing models may need a right that a good key lacks, so only a POST tells about the key.
    const onVerdict = (refused: boolean) => {
      if (request.method !== 'POST') return;
      this.verdicts = this.verdicts.then(() => this.judge(admitted, refused));
    };
    const proxy = createProxyServer({
      target: url,
      ignorePath: true,
      changeOrigin: true,
      selfHandleResponse: true,
      agent: this.agentFor(url),
    });
    proxy.on('proxyRes', (reply) => {
      relay(reply, response, [...this.access.secrets, ...secrets], onVerdict).catch(() =>
        response.destroy(),
      );
    });
    request.headers = headers;
    proxy.web(request, response, { buffer: body && Readable.from([body]) }, (error) => {
      const cause = (error as NodeJS.ErrnoException).code ?? error.message;
      answerError(response, 502, `The runner could not reach ${url.host} (${cause}).`);
    });
  }

  /**
   * A job's own commands can call the model too, and can get a good key refused, as with a wrong header.
   * That must not park every card of the runner, so a key that has worked is tried again first.
   */
  private async judge(call: Admitted, refused: boolean): Promise<void> {
    const { route, url } = call;
    const accepted = this.accepted.get(route.name);
    if (!refused && !accepted) this.accepted.set(route.name, call);
    const signer = route.cloud && this.signer;
    const isBad =
      refused &&
      (!accepted || (await isRefusedNow(accepted, this.agentFor(url), signer).catch(() => true)));
    if (isBad) this.countRefusal(route, `${url.host} refused the sign-in; ${route.remedy}.`);
    else this.refusals.delete(route.name);
  }

  private countRefusal({ name }: ModelRoute, sentence: string): void {
    const count = (this.refusals.get(name)?.count ?? 0) + 1;
    this.refusals.set(name, { sentence, count });
    if (count >= MOST_REFUSALS) this.givenUp.abort(sentence);
  }

  private readonly agentFor = (url: URL): http.Agent => {
    const agent = this.agents.get(url.origin) ?? newAgent(url);
    this.agents.set(url.origin, agent);
    return agent;
  };
}

function newAgent(url: URL): http.Agent {
  const company = proxyFor(url);
  if (company) return new HttpsProxyAgent(company, { keepAlive: true });
  return new (url.protocol === 'https:' ? https : http).Agent({ keepAlive: true });
}

function noCredential({ cloud, remedy }: ModelRoute, { message }: Error): string {
  const cause = message.replace(/\s+/g, ' ').slice(0, 200).replace(/\.$/, '');
  return `${cloud?.kind === 'aws' ? 'AWS' : 'Google'} gave the runner no credential (${cause}); ${remedy}.`;
}
