import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { until } from './until.js';

const TOKEN = '4242:made-up_token';

const refusal = (code: number, description: string, parameters?: object) => ({
  ok: false,
  error_code: code,
  description,
  parameters,
});

/** A double of Telegram's Bot API on loopback, with its documented limits, and its users. */
export async function startBotApi() {
  const messages = [];
  const alerts = new Map<string, string>();
  const blocked = new Set<number>();
  let updates = [];
  let endPoll: ((answer?: object) => void) | undefined;
  let ids = 0;

  function check({ chat_id: chat, text, reply_markup: markup }) {
    const buttons = markup?.inline_keyboard.flat() ?? [];
    if (blocked.has(chat)) return refusal(403, 'Forbidden: bot was blocked by the user');
    if (!text || text.length > 4096) return refusal(400, 'Bad Request: message is too long');
    if (buttons.some((button) => Buffer.byteLength(button.callback_data) > 64)) {
      return refusal(400, 'Bad Request: BUTTON_DATA_INVALID');
    }
  }
  const ok = (result: unknown) => ({ ok: true, result });

  const methods = {
    getMe: () => ok({ id: 4242, is_bot: true, username: 'yard_bot' }),
    async getUpdates({ offset = 0 }, response) {
      updates = updates.filter((update) => update.update_id >= offset);
      if (endPoll) bot.conflicts++;
      endPoll?.(refusal(409, 'Conflict: terminated by other getUpdates request'));
      if (updates.length > 0) return ok(updates);
      const conflict = await new Promise((resolve) => {
        const end = (answer?: object) => {
          if (endPoll === end) endPoll = undefined;
          resolve(answer);
        };
        endPoll = end;
        response.on('close', () => end());
      });
      return conflict ?? ok(updates);
    },
    sendMessage(message) {
      const refused = check(message);
      if (refused) return refused;
      messages.push({ ...message, message_id: ++ids });
      return ok({ message_id: ids });
    },
    editMessageText(edit) {
      const message = messages.find(({ message_id: id }) => id === edit.message_id);
      return check(edit) ?? ok(Object.assign(message, { reply_markup: undefined }, edit));
    },
    answerCallbackQuery({ callback_query_id: id, text }) {
      if (text.length > 200) return refusal(400, 'Bad Request: MESSAGE_TOO_LONG');
      return ok(!!alerts.set(id, text));
    },
  };

  const server = createServer(async (request, response) => {
    const [, token, method] = /^\/bot(.*)\/(\w+)$/.exec(request.url);
    const body = await json(request).catch(() => ({}));
    const fault = method === 'sendMessage' && bot.faults.shift();
    if (fault === 'hang up') return void response.destroy();
    if (fault === 'never answer') return;
    const answer =
      token !== TOKEN
        ? refusal(401, 'Unauthorized')
        : fault
          ? refusal(429, 'Too Many Requests', { retry_after: 1 })
          : await methods[method](body, response);
    response.writeHead(answer.error_code ?? 200).end(JSON.stringify(answer));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as { port: number };

  function push(update: object) {
    updates.push({ update_id: ++ids, ...update });
    endPoll?.();
  }

  const bot = {
    env: { YARDMASTER_TELEGRAM_TOKEN: TOKEN, YARDMASTER_TELEGRAM_API: `http://127.0.0.1:${port}` },
    /** What becomes of the next calls of sendMessage. */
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

        /** Returns the bot's answer. */
        async say(text: string, replyTo?: object) {
          const id = ++ids;
          const chat = { ...from, type };
          push({ message: { message_id: id, from, chat, text, reply_to_message: replyTo } });
          const isAnswer = (message) => message.message_id > id && !message.reply_markup;
          return (await until(() => inbox().find(isAnswer))).text;
        },

        /** Returns what Telegram would show them. */
        press(button) {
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
export function buttonsOf(message) {
  const buttons = message.reply_markup.inline_keyboard.flat();
  return Object.fromEntries(buttons.map((button) => [button.text, button]));
}
