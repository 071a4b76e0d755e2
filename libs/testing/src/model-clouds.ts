import { createHash, createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';

// Doubles of Amazon Bedrock and Google's Vertex AI, each in front of a scripted model.

type Handler = (request: IncomingMessage, body: Buffer, response: ServerResponse) => unknown;

async function serve(handle: Handler) {
  const server = createServer((request, response) => {
    buffer(request)
      .then((body) => handle(request, body, response))
      .catch(() => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, stop: () => server.close().closeAllConnections() };
}

const json = (response: ServerResponse, status: number, body: object, headers = {}) =>
  response
    .writeHead(status, { 'content-type': 'application/json', ...headers })
    .end(JSON.stringify(body));

/** Both clouds take Anthropic's messages, with the model in the path. */
async function ask(modelUrl: string, body: Buffer, model: string, stream: boolean) {
  const message = { ...(JSON.parse(body.toString()) as object), model, stream };
  const reply = await fetch(`${modelUrl}/v1/messages`, {
    method: 'POST',
    body: JSON.stringify(message),
  });
  return { status: reply.status, text: await reply.text() };
}

/** Accepts a request that has one of `tokens`, or is signed with one of `secrets`, by access key id. */
export async function startBedrock(modelUrl: string) {
  const tokens = new Set<string>();
  const secrets = new Map<string, string>();
  /** The token or the access key id of each accepted call to a model. */
  const callers: string[] = [];
  const server = await serve(async (request, body, response) => {
    const token = request.headers.authorization?.replace('Bearer ', '') ?? '';
    const caller = tokens.has(token) ? token : signerOf(request, body, secrets);
    if (!caller) {
      const message = 'The security token included in the request is invalid.';
      return json(
        response,
        403,
        { message },
        { 'x-amzn-errortype': 'UnrecognizedClientException' },
      );
    }
    if (request.method === 'GET') return json(response, 200, { inferenceProfileSummaries: [] });
    const [, , model = '', action] = (request.url ?? '').split('/');
    if (action === 'count-tokens') return json(response, 200, { inputTokens: 1 });
    callers.push(caller);
    const stream = action === 'invoke-with-response-stream';
    const { status, text } = await ask(modelUrl, body, decodeURIComponent(model), stream);
    if (!stream || status !== 200) return json(response, status, JSON.parse(text) as object);
    response.writeHead(200, { 'content-type': 'application/vnd.amazon.eventstream' });
    for (const [, event = ''] of text.matchAll(/^data: (.+)$/gm)) response.write(chunkOf(event));
    return response.end();
  });
  return { ...server, tokens, secrets, callers };
}

/** Verifies Signature Version 4, and returns the access key id. */
function signerOf(request: IncomingMessage, body: Buffer, secrets: Map<string, string>) {
  const { method, url = '', headers } = request;
  const form = /^AWS4-HMAC-SHA256 Credential=(\w+)\/(\S+), ?SignedHeaders=(\S+), ?Signature=(\w+)$/;
  const [, id = '', scope = '', signed = '', signature] =
    form.exec(headers.authorization ?? '') ?? [];
  const sha256 = (data: string | Buffer) => createHash('sha256').update(data).digest('hex');
  const hmac = (key: Buffer, data: string) => createHmac('sha256', key).update(data).digest();
  const [path = '', query = ''] = url.split('?');
  const canonical = [
    method,
    path.split('/').map(encodeURIComponent).join('/'),
    query.split('&').sort().join('&'),
    ...signed.split(';').map((name) => `${name}:${String(headers[name]).replace(/ +/g, ' ')}`),
    '',
    signed,
    sha256(body),
  ].join('\n');
  const key = scope.split('/').reduce(hmac, Buffer.from(`AWS4${secrets.get(id)}`));
  const toSign = ['AWS4-HMAC-SHA256', headers['x-amz-date'], scope, sha256(canonical)].join('\n');
  const matches = secrets.has(id) && hmac(key, toSign).toString('hex') === signature;
  return matches && scope.endsWith('/bedrock/aws4_request') ? id : undefined;
}

/** One message of an AWS event stream: its lengths, its headers, its payload, and two checksums. */
function chunkOf(event: string): Buffer {
  const STRING = 7;
  const fields = {
    ':event-type': 'chunk',
    ':content-type': 'application/json',
    ':message-type': 'event',
  };
  const headers = Buffer.concat(
    Object.entries(fields).map(([name, value]) =>
      Buffer.from([
        name.length,
        ...Buffer.from(name),
        STRING,
        0,
        value.length,
        ...Buffer.from(value),
      ]),
    ),
  );
  const payload = Buffer.from(JSON.stringify({ bytes: Buffer.from(event).toString('base64') }));
  const word = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const checked = (...parts: Buffer[]) =>
    Buffer.concat([...parts, word(crc32(Buffer.concat(parts)))]);
  const prelude = checked(word(16 + headers.length + payload.length), word(headers.length));
  return checked(prelude, headers, payload);
}

/** Also serves Google's token exchange at `/token`. Each token is so short-lived that a client renews it at once. */
export async function startVertex(modelUrl: string) {
  /** What the token exchange accepts. */
  const subjects = new Set<string>();
  const issued: string[] = [];
  const calls: { path: string; token: string }[] = [];
  const server = await serve(async ({ url: path = '', headers }, body, response) => {
    if (path === '/token') {
      const subject = new URLSearchParams(body.toString()).get('subject_token') ?? '';
      if (!subjects.has(subject)) return json(response, 400, { error: 'invalid_grant' });
      issued.push(`ya29.made-up-for-a-test-${issued.length}`);
      const token = { access_token: issued.at(-1), token_type: 'Bearer', expires_in: 60 };
      return json(response, 200, token);
    }
    const token = headers.authorization?.replace('Bearer ', '') ?? '';
    if (!issued.includes(token)) {
      const message = 'Request had invalid authentication credentials.';
      return json(response, 401, { error: { code: 401, message, status: 'UNAUTHENTICATED' } });
    }
    calls.push({ path, token });
    const [, model = '', action] = /\/models\/(.+):(\w+)/.exec(path) ?? [];
    const stream = action === 'streamRawPredict';
    const { status, text } = await ask(modelUrl, body, model, stream);
    const type = stream && status === 200 ? 'text/event-stream' : 'application/json';
    return response.writeHead(status, { 'content-type': type }).end(text);
  });
  return { ...server, subjects, calls };
}
