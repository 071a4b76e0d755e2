import {
  CardServiceDefinition,
  ConversationServiceDefinition,
} from '#contracts/board/v1/card_service';
import {
  ReportCommentServiceDefinition,
  ReportServiceDefinition,
} from '#contracts/review/v1/report';
import { VerdictServiceDefinition } from '#contracts/review/v1/verdict';
import type { CallerOf } from '#identity';
import type { CallOptions, Client, ServiceDefinition } from '#rpc';
import type { Peers } from '#service';

/** The board as one round may use it. Tools hold no rule of their own: the board's apply. */
export interface RoundBoard {
  project: string;
  ownCard: string;
  cards: Client<CardServiceDefinition>;
  conversation: Client<ConversationServiceDefinition>;
  reports: Client<ReportServiceDefinition>;
  reportComments: Client<ReportCommentServiceDefinition>;
  verdicts: Client<VerdictServiceDefinition>;
}

/** `token` is the round's signed identity. With it bound here, no tool can call as the gateway. */
export function roundBoard(peers: Peers, round: CallerOf<'round'>, token: string): RoundBoard {
  function client<D extends ServiceDefinition>(definition: D): Client<D> {
    type Call = (request: unknown, options: CallOptions) => unknown;
    const calls = Object.entries(peers.client(definition) as Record<string, Call>);
    const bound = calls.map(([name, call]) => [
      name,
      (request: unknown) => call(request, { token }),
    ]);
    return Object.fromEntries(bound) as Client<D>;
  }
  return {
    project: round.project,
    ownCard: round.card,
    cards: client(CardServiceDefinition),
    conversation: client(ConversationServiceDefinition),
    reports: client(ReportServiceDefinition),
    reportComments: client(ReportCommentServiceDefinition),
    verdicts: client(VerdictServiceDefinition),
  };
}
