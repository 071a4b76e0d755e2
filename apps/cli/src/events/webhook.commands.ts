import { type Command, Option } from 'commander';
import {
  type Webhook,
  type WebhookDelivery,
  WebhookServiceDefinition,
  type WebhookWithSecret,
} from '#contracts/gateway/v1/webhook';
import { client } from '../api/client.js';
import { maskOf, repeated } from '../input/values.js';
import { print } from '../terminal/output.js';
import { listTable, table } from '../terminal/table.js';
import { plural } from '../terminal/text.js';
import { localTime } from '../terminal/time.js';

const webhooks = () => client(WebhookServiceDefinition);
const typeOption = () =>
  new Option('--type <type>', 'only this type, such as card.moved (repeatable)').argParser(
    repeated,
  );

export function addWebhookCommands(program: Command): void {
  const group = program.command('webhook').description("post a project's events to other services");

  group
    .command('add <key> <url>')
    .description('post new events to this URL, and print the secret that signs them (admins)')
    .addOption(typeOption())
    .action(async (project: string, url: string, { type: types }: { type?: string[] }) => {
      print(await webhooks().createWebhook({ project, url, types }), secretText);
    });

  group
    .command('list <key>')
    .description("list a project's webhooks, and say why one is failing")
    .action(async (project: string) => {
      print((await webhooks().listWebhooks({ project })).webhooks, webhookTable);
    });

  group
    .command('edit <key> <id>')
    .description("change a webhook's URL or types")
    .option('--url <url>', 'post to this URL from now on, and take the webhook over (admins)')
    .addOption(typeOption())
    .addOption(new Option('--all-types', 'every type').conflicts('type'))
    .action(async (project: string, webhook: string, options: EditOptions) => {
      const fields = { url: options.url, types: options.allTypes ? [] : options.type };
      const request = { project, webhook, ...fields, updateMask: maskOf(fields) };
      print(await webhooks().updateWebhook(request), (edited) => webhookTable([edited]));
    });

  group
    .command('test <key> <id>')
    .description('post a test event, and exit 1 unless it is taken')
    .action(async (project: string, webhook: string) => {
      const delivery = await webhooks().testWebhook({ project, webhook });
      if (delivery.problem) throw new Error(delivery.problem);
      print(delivery, ({ status, durationMs }) => `Delivered: ${status} in ${durationMs} ms.`);
    });

  group
    .command('deliveries <key> <id>')
    .description('list the latest deliveries')
    .action(async (project: string, webhook: string) => {
      const { deliveries } = await webhooks().listWebhookDeliveries({ project, webhook });
      print(deliveries, deliveryTable);
    });

  group
    .command('retry <key> <id>')
    .description('try a failing webhook again now')
    .option('--skip', 'give up the event that fails, and go on with the next')
    .option(
      '--event <cursor>',
      'only if this is still the event that fails, as `webhook list` names it',
    )
    .action(
      async (project: string, webhook: string, options: { skip?: boolean; event?: string }) => {
        const retried = await webhooks().retryWebhook({ project, webhook, ...options });
        print(retried, () => (options.skip ? 'The event is skipped.' : 'It is being tried again.'));
      },
    );

  group
    .command('renew <key> <id>')
    .description('print a new secret; the old one also signs for a day')
    .action(async (project: string, webhook: string) => {
      print(await webhooks().renewSigningSecret({ project, webhook }), secretText);
    });

  group
    .command('remove <key> <id>')
    .description('remove a webhook')
    .action(async (project: string, webhook: string) => {
      print(await webhooks().deleteWebhook({ project, webhook }), () => `${webhook} is removed.`);
    });
}

interface EditOptions {
  url?: string;
  type?: string[];
  allTypes?: boolean;
}

function secretText({ webhook, secret }: WebhookWithSecret): string {
  return `Webhook ${webhook?.id} signs with this secret, which is shown only now:\n${secret}`;
}

function webhookTable(all: Webhook[]): string {
  if (all.length === 0) return 'There are no webhooks; `yardmaster webhook add` adds one.';
  return table([
    ['ID', 'URL', 'TYPES', 'STATE'],
    ...all.map((each) => [each.id, each.url, each.types.join(', ') || 'all', stateOf(each)]),
  ]);
}

function stateOf({ problem, failures, failingEvent, retryTime, paused }: Webhook): string {
  if (paused) return paused;
  if (!retryTime) return problem || 'Not failing';
  return `${problem} After ${plural(failures, 'failure')}, the next try of the event ${failingEvent} is at ${localTime(retryTime)}.`;
}

function deliveryTable(all: WebhookDelivery[]): string {
  if (all.length === 0) return 'Nothing has been posted yet; `yardmaster webhook test` tries it.';
  return listTable(all, {
    TIME: (delivery) => delivery.time,
    TYPE: (delivery) => delivery.type,
    CARD: (delivery) => delivery.card,
    TOOK: (delivery) => `${delivery.durationMs} ms`,
    RESULT: (delivery) => delivery.problem || delivery.status,
  });
}
