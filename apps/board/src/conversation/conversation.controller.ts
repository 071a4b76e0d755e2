import { In, LessThan, MoreThan } from 'typeorm';
import * as api from '#contracts/board/v1/card_service';
import { Database } from '#database';
import { pageOf, readPage } from '#paging';
import {
  Allow,
  type Handlers,
  noSuchCard,
  readers,
  Serves,
  StoresRequestId,
  writers,
} from '#service';
import { CommandsService } from '../cards/commands.service.js';
import type { Writer } from '../reconcile/principal.js';
import { CardEntity } from '../storage/card.entity.js';
import { HistoryEntity } from '../storage/history.entity.js';
import { createComment } from './comments.js';
import { answerQuestion, askQuestion } from './questions.js';

@Serves(api.ConversationServiceDefinition)
export class ConversationController implements Handlers<typeof api.ConversationServiceDefinition> {
  constructor(
    private readonly commands: CommandsService,
    private readonly database: Database,
  ) {}

  @Allow(writers)
  @StoresRequestId()
  async createComment(request: api.CreateCommentRequest, caller: Writer) {
    const { entry, effect } = await this.commands.run(request, caller, createComment);
    return { ...entry.toMessage(), effect };
  }

  @Allow(writers)
  askQuestion(request: api.AskQuestionRequest, caller: Writer) {
    return this.commands.run(request, caller, askQuestion);
  }

  @Allow({ person: 'member', key: 'member' })
  answerQuestion(request: api.AnswerQuestionRequest, caller: Writer) {
    return this.commands.run(request, caller, answerQuestion);
  }

  @Allow(readers)
  async listHistory(request: api.ListHistoryRequest): Promise<api.ListHistoryResponse> {
    const page = readPage(request);
    const { card, kinds, newestFirst } = request;
    const db = this.database.manager;
    const last = /^\d{1,18}$/.exec(page.after ?? '')?.[0];
    const rows = await db.find(HistoryEntity, {
      where: {
        card,
        ...(last && { id: newestFirst ? LessThan(last) : MoreThan(last) }),
        ...(kinds.length > 0 && { kind: In(kinds) }),
      },
      order: { id: newestFirst ? 'DESC' : 'ASC' },
      take: page.size + 1,
    });
    if (rows.length === 0 && !(await db.existsBy(CardEntity, { key: card })))
      throw noSuchCard(card);
    const { items, nextPageToken } = pageOf(rows, page, ({ id }) => id);
    return { entries: items.map((entry) => entry.toMessage()), nextPageToken };
  }
}
