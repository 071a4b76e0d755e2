import { useQuery } from '@connectrpc/connect-query';
import { Button, Group, Modal, Stack, Text } from '@mantine/core';
import { type TelegramCode, TelegramService } from '#browser-contracts/gateway/v1/telegram';
import { clientOf } from '../api/clients.js';
import { useCommand } from '../design/command.hook.js';
import design from '../design/design.module.css';
import { RefusalNotice } from '../design/notice.view.js';

const telegram = clientOf(TelegramService);

/** The link is polled, because it is made in Telegram and no stream reports it. */
const ASK_AGAIN_MS = 2000;

export function TelegramDialog({ onClose }: { onClose: () => void }) {
  const link = useQuery(
    TelegramService.method.getTelegramLink,
    {},
    { refetchInterval: ASK_AGAIN_MS },
  );
  const code = useCommand(() => telegram.createTelegramCode({}));
  const unlink = useCommand(() => telegram.deleteTelegramLink({}).then(code.reset));
  const { enabled, account } = link.data ?? {};
  return (
    <Modal opened title="Telegram" size={480} onClose={onClose}>
      <Stack gap="sm">
        <Text size="sm" c="dimmed">
          The bot tells you when a card needs you. You can answer, approve and merge from the chat,
          with the roles that you have here.
        </Text>
        {enabled === false && (
          <Text size="sm">
            This installation has no bot. Its operator gives it one by setting{' '}
            <code className={design.code}>YARDMASTER_TELEGRAM_TOKEN</code>.
          </Text>
        )}
        {account && (
          <Group justify="space-between">
            <Text size="sm" role="status">
              Linked to <bdi>{account}</bdi>.
            </Text>
            <Button variant="default" loading={unlink.isPending} onClick={() => unlink.mutate()}>
              Unlink
            </Button>
          </Group>
        )}
        {enabled && !account && code.data && <Instructions code={code.data} />}
        {enabled && !account && (
          <Group justify="end">
            <Button
              variant={code.data ? 'default' : 'filled'}
              loading={code.isPending}
              onClick={() => code.mutate()}
            >
              {code.data ? 'Get another code' : 'Link my account'}
            </Button>
            {code.data && (
              <Button component="a" href={code.data.url} target="_blank" rel="noreferrer">
                Open Telegram
              </Button>
            )}
          </Group>
        )}
        <RefusalNotice error={link.error ?? code.error ?? unlink.error} />
      </Stack>
    </Modal>
  );
}

function Instructions({ code: { bot, code, expireTime } }: { code: TelegramCode }) {
  const expiry = new Date(Number(expireTime?.seconds) * 1000);
  return (
    <>
      <Text size="sm">Open Telegram and press Start, or send @{bot} this:</Text>
      <code className={design.code}>/start {code}</code>
      <Text size="sm" c="dimmed">
        It works once, until {expiry.toLocaleTimeString([], { timeStyle: 'short' })}. Whoever sends
        it acts as you.
      </Text>
    </>
  );
}
