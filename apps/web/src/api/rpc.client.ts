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
import { login } from '../login/login.store.js';

const authenticate: Interceptor = (next) => async (request) => {
  const token = login.token();
  if (!token || request.method === LoginService.method.signIn) return next(request);
  request.header.set('authorization', `Bearer ${token}`);
  try {
    return await next(request);
  } catch (error) {
    const expired = ConnectError.from(error).code === Code.Unauthenticated;
    if (expired && login.token() === token) login.end();
    throw error;
  }
};

export const transport = createConnectTransport({ baseUrl: '/', interceptors: [authenticate] });

export const cards = createClient(CardService, transport);
export const conversations = createClient(ConversationService, transport);
export const logins = createClient(LoginService, transport);
export const projects = createClient(ProjectService, transport);
export const work = createClient(WorkService, transport);
export const workflows = createClient(WorkflowService, transport);
