import type { Command } from 'commander';
import { TelegramServiceDefinition } from '#contracts/gateway/v1/telegram';
import { client } from '../api/client.js';
import { print } from '../terminal/output.js';
import { localTime } from '../terminal/time.js';

const telegram = () => client(TelegramServiceDefinition);

export function addCommands(program: Command): void {
  const group = program.command('telegram').description('hear in Telegram when a card needs you');

  group
    .command('link')
    .description('print a one-time link that ties your Telegram account to you')
    .action(async () => {
      print(
        await telegram().createTelegramCode({}),
        ({ url, bot, code, expireTime }) =>
          `Open ${url} and press Start, or send @${bot} this:\n  /start ${code}\n` +
          `It works once, until ${localTime(expireTime)}. Whoever sends it acts as you.`,
      );
    });

  group
    .command('status')
    .description('say which account is linked')
    .action(async () => {
      print(await telegram().getTelegramLink({}), ({ enabled, account }) => {
        if (!enabled)
          return 'This installation has no bot; YARDMASTER_TELEGRAM_TOKEN gives it one.';
        return account ? `Linked to ${account}.` : 'Not linked; run `yardmaster telegram link`.';
      });
    });

  group
    .command('unlink')
    .description('end the link')
    .action(async () => {
      print(await telegram().deleteTelegramLink({}), () => 'Telegram is no longer linked.');
    });
}
