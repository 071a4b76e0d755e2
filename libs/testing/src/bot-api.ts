import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { listenOnLoopback } from './network.js';
import { until } from './until.js';

const TOKEN = '4242:made-up_token';

interface Button {
  text: string;
  callback_data: string;
}

interface Message {
  message_id: number;
  chat_id: number;
  text: string;
  reply_markup?: { inline_keyboard: Button[][] };
}

interface Answer {
  ok: boolean;
  error_code?: number;
  [field: string]: unknown;
}

type Method = (body: never, response: ServerResponse) => Answer | Promise<Answer>;

const ok = (result: unknown): Answer => ({ ok: true, result });
const refusal = (code: number, description: string, parameters?: object): Answer => ({
  ok: false,
  error_code: code,
  description,
  parameters,
});

/** A double of Telegram's Bot API on loopback, with its documented limits, and its users. */
export async function startBotApi() {
  const messages: Message[] = [];
  const alerts = new Map<string, string>();
  const blocked = new Set<number>();
  let updates: { update_id: number }[] = [];
  let endPoll: ((answer?: Answer) => void) | undefined;
  let ids = 0;

  function check({ chat_id: chat, text, reply_markup: markup }: Message) {
    const buttons = markup?.inline_keyboard.flat() ?? [];
    if (blocked.has(chat)) return refusal(403, 'Forbidden: bot was blocked by the user');
    if (!text || text.length > 4096) return refusal(400, 'Bad Request: message is too long');
    if (buttons.some((button) => Buffer.byteLength(button.callback_data) > 64)) {
      return refusal(400, 'Bad Request: BUTTON_DATA_INVALID');
    }
    return undefined;
  }

  const methods: Record<string, Method> = {
    getMe: () => ok({ id: 4242, is_bot: true, username: 'yard_bot' }),
    async getUpdates({ offset = 0 }: { offset?: number }, response) {
      updates = updates.filter((update) => update.update_id >= offset);
      if (endPoll) bot.conflicts++;
      endPoll?.(refusal(409, 'Conflict: terminated by other getUpdates request'));
      if (updates.length > 0) return ok(updates);
      const conflict = await new Promise<Answer | undefined>((resolve) => {
        const end = (answer?: Answer) => {
          if (endPoll === end) endPoll = undefined;
          resolve(answer);
        };
        endPoll = end;
        response.on('close', () => end());
      });
      return conflict ?? ok(updates);
    },
    sendMessage(message: Message) {
      const refused = check(message);
      if (refused) return refused;
      messages.push({ ...message, message_id: ++ids });
      return ok({ message_id: ids });
    },
    editMessageText(edit: Message) {
      const message = messages.find(({ message_id: id }) => id === edit.message_id);
      if (!message) return refusal(400, 'Bad Request: message to edit not found');
      return check(edit) ?? ok(Object.assign(message, { reply_markup: undefined }, edit));
    },
    answerCallbackQuery({
      callback_query_id: id,
      text,
    }: {
      callback_query_id: string;
      text: string;
    }) {
      if (text.length > 200) return refusal(400, 'Bad Request: MESSAGE_TOO_LONG');
      return ok(!!alerts.set(id, text));
    },
  };

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const [, token, method = ''] = /^\/bot(.*)\/(\w+)$/.exec(request.url ?? '') ?? [];
    const body = await json(request).catch(() => ({}));
    const fault = method === 'sendMessage' && bot.faults.shift();
    if (fault === 'hang up') return void response.destroy();
    if (fault === 'never answer') return;
    const answer =
      token !== TOKEN
        ? refusal(401, 'Unauthorized')
        : fault
          ? refusal(429, 'Too Many Requests', { retry_after: 1 })
          : ((await methods[method]?.(body as never, response)) ?? refusal(404, 'Not Found'));
    response.writeHead(answer.error_code ?? 200).end(JSON.stringify(answer));
  }
  const server = createServer((request, response) => void serve(request, response));
  const port = await listenOnLoopback(server);

  function push(update: object) {
    updates.push({ update_id: ++ids, ...update });
    endPoll?.();
  }

  const bot = {
    env: { YARDMASTER_TELEGRAM_TOKEN: TOKEN, YARDMASTER_TELEGRAM_API: `http://127.0.0.1:${port}` },
    /** Each of the next calls of sendMessage takes one fault from this list. */
    faults: [] as ('hang up' | 'never answer' | 'too many')[],
    /** How often two clients have polled at once. */
    conflicts: 0,

    /** A new Telegram user, and their chat with the bot. */
    user(type = 'private') {
      const from = { id: 5_000_000_000 + ++ids, username: `user${ids}` };
      const inbox = () => messages.filter((message) => message.chat_id === from.id);
      const about = (card: string) => inbox().filter(({ text }) => text.startsWith(`${card}:`));
      return {
        about,
        told: (card: string, nth = 1) => until(() => about(card)[nth - 1]),
        block: () => blocked.add(from.id),

        /** Sends a message, and returns the bot's answer. */
        async say(text: string, replyTo?: object) {
          const id = ++ids;
          const chat = { ...from, type };
          push({ message: { message_id: id, from, chat, text, reply_to_message: replyTo } });
          const isAnswer = (message: Message) => message.message_id > id && !message.reply_markup;
          return (await until(() => inbox().find(isAnswer))).text;
        },

        /** Presses a button, and returns the alert that Telegram would show. */
        press(button: Button) {
          const id = `${++ids}`;
          push({ callback_query: { id, from, data: button.callback_data } });
          return until(() => alerts.get(id));
        },
      };
    },

    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
  return bot;
}

/** A message's buttons as they are now, by label. */
export function buttonsOf(message: Message) {
  const buttons = message.reply_markup?.inline_keyboard.flat() ?? [];
  return Object.fromEntries(buttons.map((button) => [button.text, button]));
}
