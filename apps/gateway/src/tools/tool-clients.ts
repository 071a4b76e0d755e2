import {
  CardServiceDefinition,
  ConversationServiceDefinition,
  WorkServiceDefinition,
} from '#contracts/board/v1/card_service';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import {
  ReportCommentServiceDefinition,
  ReportServiceDefinition,
} from '#contracts/review/v1/report';
import { VerdictServiceDefinition } from '#contracts/review/v1/verdict';
import { clientOver, type Send } from '#rpc';

export type ToolClients = ReturnType<typeof toolClients>;

/** The RPC clients that tools call. Tools have no access rules of their own; the RPCs' apply. */
export function toolClients(send: Send) {
  return {
    projects: clientOver(ProjectServiceDefinition, send),
    cards: clientOver(CardServiceDefinition, send),
    work: clientOver(WorkServiceDefinition, send),
    conversation: clientOver(ConversationServiceDefinition, send),
    reports: clientOver(ReportServiceDefinition, send),
    reportComments: clientOver(ReportCommentServiceDefinition, send),
    verdicts: clientOver(VerdictServiceDefinition, send),
  };
}
