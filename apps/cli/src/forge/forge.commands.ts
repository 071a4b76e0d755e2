import type { Command } from 'commander';
import { DoorServiceDefinition } from '#contracts/gateway/v1/door';
import { ForgeServiceDefinition, type ForgeSettings } from '#contracts/release/v1/forge';
import { type Train, TrainServiceDefinition } from '#contracts/release/v1/train';
import { Refusal } from '#refusal';
import { client } from '../api/client.js';
import { hasAny, maskOf, repeated, repository } from '../input/values.js';
import { print } from '../terminal/output.js';
import { properties } from '../terminal/table.js';
import { indent, oneLine } from '../terminal/text.js';
import {
  type ConventionOptions,
  conventionProperties,
  conventionsOf,
  withConventions,
} from './convention-options.js';
import { credentialOf, type ForgeOptions, withForge } from './forge-options.js';

interface SetOptions extends ForgeOptions, ConventionOptions {
  repo?: string;
  mergeMethod?: string;
  expect?: string[] | false;
  newWebhookSecret?: boolean;
}

type Shown = ForgeSettings & { webhook?: { url: string; secret: string } };

const forges = () => client(ForgeServiceDefinition);

export function addCommands(program: Command): void {
  const group = program.command('forge').description("configure where a project's code lives");

  group
    .command('show <key>')
    .description("show the forge's settings and, to an owner, the webhook's URL and secret")
    .action(async (project: string) => {
      print(await withWebhook(project, await forges().getForgeSettings({ project })), forgePage);
    });

  const set = group
    .command('set <key>')
    .description('try new settings, and save them if they work');
  withConventions(withForge(set))
    .option('--repo <url|path>', 'the git repository', repository)
    .option('--merge-method <method>', 'merge, squash or rebase')
    .option('--expect <check>', 'a check that every head must have (repeatable)', repeated)
    .option('--no-expect', 'expect the checks that recent pull requests all ran')
    .option('--new-webhook-secret', "replace the webhook's secret")
    .action(setForge);

  program
    .command('train <key>')
    .description('list the merge train in order, and what each card waits for')
    .action(async (project: string) => {
      print(await client(TrainServiceDefinition).getTrain({ project }), trainPage);
    });
}

async function setForge(project: string, options: SetOptions): Promise<void> {
  const { forge: kind, repo: url, apiUrl, mergeMethod, expect, newWebhookSecret } = options;
  const { settings: conventions, signingKey } = await conventionsOf(options);
  const settings = {
    ...conventions,
    kind,
    url,
    apiUrl,
    mergeMethod,
    expectedChecks: expect === false ? [] : expect,
  };
  const credential = await credentialOf(options);
  const changed = hasAny(settings);
  const updateMask = !changed && (credential ?? newWebhookSecret) ? [] : maskOf(settings);
  const saved = await (changed || credential
    ? forges().updateForgeSettings({ project, settings, updateMask, credential, signingKey })
    : forges().getForgeSettings({ project }));
  if (newWebhookSecret) await forges().renewWebhookSecret({ project });
  print(newWebhookSecret ? await withWebhook(project, saved) : saved, forgePage);
}

async function withWebhook(project: string, settings: ForgeSettings): Promise<Shown> {
  if (settings.kind === 'git') return settings;
  try {
    const { secret } = await forges().getWebhookSecret({ project });
    const { url } = await client(DoorServiceDefinition).getWebhookAddress({ project });
    return { ...settings, webhook: { url, secret } };
  } catch (error) {
    if (error instanceof Refusal && error.reason === 'ROLE') return settings;
    throw error;
  }
}

function forgePage(shown: Shown): string {
  const { kind, url, credentialKind, appId, expectedChecks, webhook } = shown;
  const hosted = kind !== 'git';
  return properties({
    Forge: kind,
    Repository: url,
    ...conventionProperties(shown),
    'API URL': shown.apiUrl,
    Credential: hosted && (credentialKind === 'app' ? `GitHub App ${appId}` : credentialKind),
    'Merge method': shown.mergeMethod,
    'Expected checks':
      hosted && (expectedChecks.join(', ') || 'those that recent pull requests all ran'),
    'Webhook URL': webhook?.url,
    'Webhook secret': webhook?.secret,
  });
}

function trainPage({ entries }: Train): string {
  if (entries.length === 0) return 'Nothing is waiting to merge.';
  return entries
    .map(({ place, card, title, pullRequest, message }) => {
      const heading = [place ? `${place}.` : 'out', card, oneLine(title), `#${pullRequest}`];
      return `${heading.filter(Boolean).join('  ')}\n${indent(oneLine(message))}`;
    })
    .join('\n');
}
