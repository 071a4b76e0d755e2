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
import { type Client, encode, type ServiceDefinition } from '#rpc';

/** Makes the unary call PACKAGE.SERVICE/METHOD in the name of the tool's user. */
type Send = (rpc: string, request: Uint8Array) => Promise<Uint8Array>;

export type ToolBoard = ReturnType<typeof toolBoard>;

/** The board as a tool may use it. Tools hold no rule of their own: those of the RPCs apply. */
export function toolBoard(send: Send) {
  function client<D extends ServiceDefinition>({ fullName, methods }: D): Client<D> {
    const calls = Object.entries(methods).map(([key, { name, requestType, responseType }]) => [
      key,
      async (request: unknown) => {
        const bytes = encode(requestType, requestType.create(request));
        return responseType.decode(await send(`${fullName}/${name}`, bytes));
      },
    ]);
    return Object.fromEntries(calls) as Client<D>;
  }
  return {
    projects: client(ProjectServiceDefinition),
    cards: client(CardServiceDefinition),
    work: client(WorkServiceDefinition),
    conversation: client(ConversationServiceDefinition),
    reports: client(ReportServiceDefinition),
    reportComments: client(ReportCommentServiceDefinition),
    verdicts: client(VerdictServiceDefinition),
  };
}
