import { createClient } from '@connectrpc/connect';
import {
  InvitationService,
  KeyService,
  MemberService,
  PersonService,
} from '#browser-contracts/gateway/v1/people';
import { transport } from '../api/clients.js';

export const invitations = createClient(InvitationService, transport);
export const keys = createClient(KeyService, transport);
export const members = createClient(MemberService, transport);
export const people = createClient(PersonService, transport);
