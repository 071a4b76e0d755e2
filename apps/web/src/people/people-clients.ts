import {
  InvitationService,
  KeyService,
  MemberService,
  PersonService,
} from '#browser-contracts/gateway/v1/people';
import { clientOf } from '../api/clients.js';

export const invitations = clientOf(InvitationService);
export const keys = clientOf(KeyService);
export const members = clientOf(MemberService);
export const people = clientOf(PersonService);
