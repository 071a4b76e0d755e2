import type { DescMessage, DescService } from '@bufbuild/protobuf';
import { Code, ConnectError, createClient, type Interceptor } from '@connectrpc/connect';
import { createConnectTransport } from '@connectrpc/connect-web';
import {
  CardService,
  ConversationService,
  WorkService,
} from '#browser-contracts/board/v1/card_service';
import { ProjectService } from '#browser-contracts/board/v1/project';
import { WorkflowService } from '#browser-contracts/board/v1/workflow';
import { LoginService } from '#browser-contracts/gateway/v1/login';
import { SignOnService } from '#browser-contracts/gateway/v1/sign_on';
import { addIdempotencyKey } from './idempotency.js';
import { login } from './login.js';

const authenticate: Interceptor = (next) => async (request) => {
  const token = login.token();
  // A sign-in call carries no token, because an expired token would get it refused.
  const signsIn =
    request.method === LoginService.method.signIn || request.service === SignOnService;
  if (!token || signsIn) return next(request);
  request.header.set('authorization', `Bearer ${token}`);
  try {
    return await next(request);
  } catch (error) {
    const expired = ConnectError.from(error).code === Code.Unauthenticated;
    if (expired && login.token() === token) login.end();
    throw error;
  }
};

export const transport = createConnectTransport({
  baseUrl: '/',
  interceptors: [addIdempotencyKey, authenticate],
});

export const clientOf = <S extends DescService>(service: S) => createClient(service, transport);

export const cards = clientOf(CardService);
export const conversations = clientOf(ConversationService);
export const logins = clientOf(LoginService);
export const projects = clientOf(ProjectService);
export const work = clientOf(WorkService);
export const workflows = clientOf(WorkflowService);

/** Builds an update mask of a change's fields, including those that it sets to undefined. */
export function maskOf(schema: DescMessage, change: object) {
  const changed = schema.fields.filter(({ localName }) => localName in change);
  return { paths: changed.map(({ name }) => name) };
}
