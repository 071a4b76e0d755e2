import { Controller } from '@nestjs/common';
import { Consumes, Inbox, type Snapshot, topics } from '#bus';
import { Need } from '#contracts/board/v1/card';
import type { Transaction } from '#database';
import { type Role, ROLES } from '#identity';
import { encode } from '#rpc';
import { GatewaySettings } from '../settings.js';
import { mayUseChat } from './chat-link.service.js';
import { NoticeService } from './notice.service.js';

@Controller()
export class NeedConsumer {
  constructor(
    private readonly inbox: Inbox,
    private readonly notices: NoticeService,
    private readonly settings: GatewaySettings,
  ) {}

  @Consumes(topics.need)
  onNeed(event: Snapshot<Need>) {
    return this.inbox.apply(event, (tx) => this.reconcile(tx, event.message));
  }

  /** Makes a card's notices match what it needs now. */
  private async reconcile(tx: Transaction, need: Need): Promise<void> {
    const key = deduplicationKey(need);
    tx.afterCommit(() => void this.notices.emit('due'));
    await tx.query(
      `UPDATE telegram_notice SET gone_time = now(), revision = revision + 1
        WHERE card = $1 AND gone_time IS NULL AND gist <> $2`,
      [need.card, key],
    );
    if (!need.reason) return;
    await tx.query(
      `INSERT INTO telegram_notice AS notice (chat, card, gist, need)
       SELECT chat, $1, $2, $3 FROM telegram_link link JOIN person ON id = link.person_id
         LEFT JOIN membership ON membership.person_id = id AND project = $4
        WHERE (admin OR role = ANY ($5::text[])) AND ${mayUseChat(this.settings)} FOR KEY SHARE OF link
       ON CONFLICT (card, chat) WHERE gone_time IS NULL
       DO UPDATE SET need = $3, revision = notice.revision + 1 WHERE notice.need <> $3`,
      [need.card, key, Buffer.from(encode(Need, need)), need.project, rolesFrom(need.role)],
    );
  }
}

/** Needs with the same key (the column `gist`) share a message, even if their wording differs. */
function deduplicationKey({ reason, question, commit }: Need): string {
  return reason && (question?.id ?? `${reason} ${commit ?? ''}`);
}

function rolesFrom(least: string): Role[] {
  return ROLES.slice(ROLES.indexOf(least as Role));
}
