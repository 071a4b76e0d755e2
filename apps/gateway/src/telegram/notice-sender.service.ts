import { Injectable } from '@nestjs/common';
import type { RawApi } from 'grammy';
import { hasRole, type Role } from '#identity';
import { GatewaySettings } from '../settings.js';
import { BotApi, isRefused, NO_PREVIEW } from './bot-api.service.js';
import { ChatLinkService } from './chat-link.service.js';
import { buttonsOf, textOf } from './notice-message.js';
import { type Notice, NoticeService } from './notice.service.js';

/** Sends and edits Telegram messages until they match the stored notices, oldest first. */
@Injectable()
export class NoticeSender {
  constructor(
    private readonly bot: BotApi,
    private readonly notices: NoticeService,
    private readonly links: ChatLinkService,
    private readonly settings: GatewaySettings,
  ) {}

  async run(signal: AbortSignal): Promise<void> {
    const api = this.bot.open(signal);
    let wake: () => void = () => undefined;
    const onWake = () => wake();
    const backstop = setInterval(onWake, this.settings.TELEGRAM_RETRY_MS);
    this.notices.on('due', onWake);
    signal.addEventListener('abort', onWake);
    await this.bot.repeat(signal, async () => {
      const woken = new Promise<void>((resolve) => (wake = resolve));
      const notice = await this.notices.nextDue();
      if (notice) await this.notices.shown(notice, await this.deliver(api, notice));
      else await woken;
    });
    this.notices.off('due', onWake);
    clearInterval(backstop);
  }

  /** Returns the id of the notice's message, if it has one. Throws only if a retry can help. */
  private async deliver(api: RawApi, notice: Notice): Promise<number | null> {
    const { chat, need, gone, messageId } = notice;
    const person = await this.links.personIn(chat);
    if (!person) return messageId;
    if (!messageId && (gone || !hasRole(person, need.project, need.role as Role))) return null;
    const message = {
      chat_id: chat,
      text: textOf(notice, this.settings.publicUrl.origin),
      reply_markup: { inline_keyboard: buttonsOf(notice) },
      ...NO_PREVIEW,
    };
    try {
      if (!messageId) return (await api.sendMessage(message)).message_id;
      await api.editMessageText({ ...message, message_id: messageId });
    } catch (error) {
      if (!isRefused(error, 400, 403)) throw error;
      // 403: they have blocked the bot. 400 for an edit: the message is deleted, or says that already.
      if (isRefused(error, 403)) await this.links.unlink(person.id);
      else if (!messageId) this.bot.report(error);
    }
    return messageId;
  }
}
