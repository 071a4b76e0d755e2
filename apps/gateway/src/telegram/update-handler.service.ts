import { Injectable } from '@nestjs/common';
import type { RawApi } from 'grammy';
import type { CallbackQuery, Message, Update } from 'grammy/types';
import { Refusal } from '#refusal';
import { AuditTrail } from '../audit/audit-trail.service.js';
import { BotApi, NO_PREVIEW, POLL_SECONDS } from './bot-api.service.js';
import { CardActionService } from './card-action.service.js';
import { ChatLinkService } from './chat-link.service.js';
import { clip } from './notice-message.js';
import { NoticeService } from './notice.service.js';

/** Telegram's limit for the answer to a button. */
const LONGEST_ALERT = 200;

const HELP =
  'Reply with text to a message about a card, or send /comment CARD TEXT. /unlink ends these messages.';

/** Polls for people's messages and button presses, carries them out, and replies. */
@Injectable()
export class UpdateHandler {
  constructor(
    private readonly links: ChatLinkService,
    private readonly notices: NoticeService,
    private readonly actions: CardActionService,
    private readonly bot: BotApi,
    private readonly trail: AuditTrail,
  ) {}

  /** Handles updates in order. Telegram keeps each until a later poll confirms it. */
  async poll(signal: AbortSignal): Promise<void> {
    const api = this.bot.open(signal);
    let nameStored = false;
    let offset: number | undefined;
    await this.bot.repeat(signal, async () => {
      if (!nameStored) await this.links.setBotName((await api.getMe()).username);
      nameStored = true;
      const updates = await api.getUpdates({
        offset,
        timeout: POLL_SECONDS,
        allowed_updates: ['message', 'callback_query'],
      });
      // After a silent week Telegram picks the next id at random, so an old offset could hide it.
      offset = undefined;
      for (const update of updates) {
        if (signal.aborted) return;
        await this.handle(api, update);
        offset = update.update_id + 1;
      }
    });
  }

  /** This never throws, or a failed reply would cause the update to be handled twice. */
  private async handle(api: RawApi, { message, callback_query: press }: Update): Promise<void> {
    try {
      if (press) {
        const { text, refused } = await this.outcomeOf(this.onPress(api, press));
        const alert = { text: clip(text, LONGEST_ALERT), show_alert: refused };
        await api.answerCallbackQuery({ callback_query_id: press.id, ...alert });
      } else if (message) {
        const { text } = await this.outcomeOf(this.onMessage(message));
        if (text) await api.sendMessage({ chat_id: message.chat.id, text, ...NO_PREVIEW });
      }
    } catch (error) {
      this.bot.report(error);
    }
  }

  /** A private chat's id is its user's id, so only a notice's own person can press its buttons. */
  private async onPress(api: RawApi, { from, data = '' }: CallbackQuery): Promise<string> {
    const person = await this.personIn(from.id);
    const [, id, choice = '', confirmed] = /^(\d{1,18}):(\w+)(:yes)?$/.exec(data) ?? [];
    const notice = id && (await this.notices.withId(from.id, id));
    if (!notice) return 'This button no longer works; open the card on the board.';
    try {
      return await this.actions.press(person, notice, choice, !!confirmed);
    } catch (error) {
      if (!(error instanceof Refusal) || error.reason !== 'UNCONFIRMED') throw error;
      await api.sendMessage({
        chat_id: from.id,
        text: `${notice.need.card}: ${error.message}`,
        reply_markup: {
          inline_keyboard: [[{ text: 'Merge anyway', callback_data: `${data}:yes` }]],
        },
        ...NO_PREVIEW,
      });
      return 'Nothing has merged yet; see the message below.';
    }
  }

  private async onMessage(message: Message): Promise<string> {
    const { chat, text = '', reply_to_message: original } = message;
    const [, command, rest = ''] = /^\/(start|unlink|comment)\b\S*\s*(.*)/s.exec(text) ?? [];
    if (chat.type !== 'private') {
      if (command !== 'start') return '';
      await this.links.voidCode(rest);
      return 'I work only in private chats, and a code shown here is void; get another and send it to me alone.';
    }
    if (command === 'start' && rest) {
      const account = chat.username ? `@${chat.username}` : chat.first_name;
      const name = await this.trail.act(
        { caller: { kind: 'nobody' }, via: 'telegram', action: 'TelegramService/LinkChat' },
        () => this.links.link(rest, chat.id, account),
        () => this.personIn(chat.id),
      );
      return `This chat now acts as ${name}, and is told when a card needs you. ${HELP}`;
    }

    const person = await this.personIn(chat.id);
    const requestId = `telegram-${chat.id}-${message.message_id}`;
    if (command === 'unlink') {
      await this.trail.act(
        { caller: person, via: 'telegram', action: 'TelegramService/DeleteTelegramLink' },
        () => this.links.unlink(person.id),
      );
      return 'This chat is no longer linked.';
    }
    if (command === 'comment') {
      const [, card, comment = ''] = /^([a-z]+-\d+)\s+(.+)/is.exec(rest) ?? [];
      return card ? this.actions.comment(person, card.toUpperCase(), comment, requestId) : HELP;
    }
    const notice = text && original && (await this.notices.inMessage(chat.id, original.message_id));
    return notice ? this.actions.reply(person, notice, text, requestId) : HELP;
  }

  private async personIn(chat: number) {
    const person = await this.links.personIn(chat);
    if (person) return person;
    const sentence =
      'This chat is not linked, or your sign-on has ended; sign in to the board, and choose Telegram in its account menu.';
    throw new Refusal('UNAUTHENTICATED', 'NOT_LINKED', sentence);
  }

  private async outcomeOf(action: Promise<string>) {
    try {
      return { text: await action, refused: false };
    } catch (error) {
      if (error instanceof Refusal) return { text: error.message, refused: true };
      this.bot.report(error);
      return { text: 'The server could not do that just now; try again.', refused: true };
    }
  }
}
