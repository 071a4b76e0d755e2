import { Controller } from '@nestjs/common';
import { Consumes, Inbox, type Snapshot, topics } from '#bus';
import type { Need } from '#contracts/board/v1/card';
import { NoticeService } from './notice.service.js';

@Controller()
export class NeedConsumer {
  constructor(
    private readonly inbox: Inbox,
    private readonly notices: NoticeService,
  ) {}

  @Consumes(topics.need)
  onNeed(event: Snapshot<Need>) {
    return this.inbox.apply(event, (tx) => this.notices.note(tx, event.message));
  }
}
