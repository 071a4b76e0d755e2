import { admit } from '../../src/model/admission.js';
import { refusesCredential } from '../../src/model/replies.js';
import { USUAL_CALLS } from '../../src/model/route.js';

const placeholder = 'a-placeholder';
const route = {
  name: 'api',
  url: 'https://model.test/base/?api-version=1',
  calls: [...USUAL_CALLS, 'POST /model/*/invoke'],
  key: 'real$&key',
  passedHeaders: ['x-own-key'],
  remedy: '',
};

function ask(call, headers: object = { 'x-api-key': placeholder }) {
  const [method, url] = call.split(' ');
  return admit({ placeholder, routes: [route], secrets: [] }, { method, url, headers });
}

test.each([
  ['POST /api/v1/messages?beta=true', '/v1/messages?api-version=1&beta=true'],
  [
    'POST /api/models/a-2.5:generateContent?key=x&$httpMethod=GET',
    '/models/a-2.5:generateContent?api-version=1',
  ],
  [
    'POST /api/model/arn%3Aaws%2Fabc/invoke?api-version=2',
    '/model/arn%3Aaws%2Fabc/invoke?api-version=1',
  ],
])('%s goes to the base URL', (call, path) => {
  expect(ask(call).url.href).toBe(`https://model.test/base${path}`);
});

test.each([
  'POST /api/api/oauth/claude_cli/create_api_key',
  'GET /api/api/oauth/profile',
  'GET /api/v1/organizations/api_keys',
  'GET /api/v1/files',
  'GET /api/responses/resp_1',
  'POST /api/v1/messages/batches',
  'DELETE /api/v1/models/tuned',
  'GET /api/v1/models/..',
  'GET /api/v1/models/%2e%2e',
  'GET /api/v1/models/a%2F..%2F..%2Ffiles',
  'GET /api/v1/models/a%252F',
  'GET /api/v1/models/a\\..\\files',
  'POST /api//other.test/v1/messages',
  'POST /api@other.test/v1/messages',
  'POST //other.test/api/v1/messages',
  'POST http://other.test/api/v1/messages',
  'POST /other/v1/messages',
])('%s is refused', (call) => {
  expect(ask(call)).toMatchObject({ status: 403 });
});

test.each([{}, { 'x-api-key': 'b-placeholder' }, { 'user-agent': placeholder }])(
  'a request with %j is refused',
  (headers) => {
    expect(ask('POST /api/messages', headers)).toMatchObject({ status: 401 });
  },
);

test("the key takes the placeholder's place only where a key belongs, and unknown headers are dropped", () => {
  const { headers } = ask('POST /api/messages', {
    authorization: `Bearer ${placeholder}`,
    'x-own-key': placeholder,
    'x-api-key': 'another',
    'anthropic-version': placeholder,
    'accept-encoding': 'zstd',
    host: 'other.test',
    'helicone-target-url': 'https://other.test',
    'x-http-method-override': 'DELETE',
  });
  expect(headers).toEqual({
    authorization: 'Bearer real$&key',
    'x-own-key': 'real$&key',
    'anthropic-version': placeholder,
    'accept-encoding': 'identity',
  });
});

test.each([
  [401, '', true],
  [400, '{"reason":"API_KEY_INVALID"}', true],
  [403, 'ExpiredTokenException', true],
  [403, 'OAuth token has been revoked.', true],
  [403, 'AccessDeniedException: no access to this model', false],
  [400, 'max_tokens is invalid', false],
  [400, 'Unexpected token in tools: the schema is invalid', false],
  [200, 'invalid API key', false],
])('%i "%s" refuses the credential: %s', (status, text, refused) => {
  expect(refusesCredential(status, text)).toBe(refused);
});
