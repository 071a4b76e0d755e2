import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Git } from '#git';
import { createRepository, type GitHubRepository } from '#testing';
import type { AgentMonitor } from './agent-monitor.js';
import type { Server } from './server.js';

export interface Project {
  key: string;
  preset: 'simple' | 'flow' | 'team';
  forge: 'git' | 'github';
  /** Nothing merges without the simulated user's approval. */
  approves?: boolean;
  method?: string;
  /** The folder of its bare repository. */
  origin: string;
}

/** A merge train takes one card at a time, so the kinds that get most cards have several projects. */
const KINDS: (Omit<Project, 'origin'> & { copies: number })[] = [
  { key: 'SG', preset: 'simple', forge: 'git', copies: 5, approves: true },
  { key: 'FG', preset: 'flow', forge: 'git', copies: 1 },
  { key: 'TG', preset: 'team', forge: 'git', copies: 1, approves: true },
  { key: 'SH', preset: 'simple', forge: 'github', copies: 5, method: 'squash' },
  { key: 'FH', preset: 'flow', forge: 'github', copies: 2, approves: true },
  { key: 'TH', preset: 'team', forge: 'github', copies: 1, approves: true, method: 'squash' },
];

const PROJECTS = ['', 'B', 'C', 'D', 'E'].flatMap((letter, index) =>
  KINDS.filter(({ copies }) => copies > index).map((kind) => ({ ...kind, key: kind.key + letter })),
);

const RECORD_PUSHES = '#!/bin/sh\ncat >>pushes\n';
const CI_PERIOD_MS = 250;

/** Creates projects of each preset, on plain git and on the GitHub double. */
export async function createProjects(server: Server): Promise<Project[]> {
  const script = (name: string) =>
    readFile(new URL(`../repository/${name}`, import.meta.url), 'utf8');
  const files = {
    'README.md': '# Fault run\n',
    'agent.sh': await script('agent.sh'),
    'check.sh': await script('check.sh'),
  };
  const webhooks = await server.openLoadBalancer('http');
  const create = async (project: Omit<Project, 'origin'>) => {
    const hosted =
      project.forge === 'github' &&
      server.github.createRepository(`acme/${project.key}`, { files });
    const origin = hosted ? hosted.bare.folder : await createOrigin(server, project.key, files);
    await recordPushes(origin);
    await server.api.projects.createProject({
      ...{ key: project.key, preset: project.preset, maxRounds: 8 },
      agentCommand: `exec bash agent.sh ${server.monitor.port} ${server.folder}`,
      environment: { allowedHosts: [`127.0.0.1:${server.monitor.port}`] },
      autoMerge: project.preset === 'team' || !project.approves,
      ...(hosted
        ? {
            repository: hosted.url,
            forge: { kind: 'github', credential: { token: server.github.token } },
          }
        : { repository: origin, checkCommand: `exec bash check.sh ${server.monitor.port}` }),
    });
    if (hosted) await connectForge(server, { ...project, origin }, hosted, webhooks.address);
    return { ...project, origin };
  };
  return Promise.all(PROJECTS.map(create));
}

async function createOrigin({ folder }: Server, key: string, files: Record<string, string>) {
  const git = await createRepository(join(folder, 'checkouts', key), { files });
  const origin = join(folder, 'origins', `${key}.git`);
  await git.run(['clone', '--bare', '.', origin]);
  return origin;
}

/** Has the repository itself note each push, and each commit that its base branch has been at. */
async function recordPushes(origin: string) {
  await new Git(origin).run(['config', 'core.logAllRefUpdates', 'true']);
  await writeFile(join(origin, 'pushes'), '');
  await writeFile(join(origin, 'hooks/post-receive'), RECORD_PUSHES, { mode: 0o755 });
}

async function connectForge(
  server: Server,
  { key: project, method = 'merge' }: Project,
  repository: GitHubRepository,
  address: string,
) {
  await server.api.forges.updateForgeSettings({
    project,
    settings: { mergeMethod: method, expectedChecks: ['test'] },
    updateMask: ['merge_method', 'expected_checks'],
  });
  const { secret } = await server.api.forges.getWebhookSecret({ project });
  repository.webhooks.subscribe({ url: `http://${address}/webhooks/${project}`, secret });
  const timer = setInterval(() => checkNewHeads(repository, server.monitor), CI_PERIOD_MS);
  server.atClose(() => clearInterval(timer));
}

/** This is the forge's CI. It applies the same test as check.sh. */
function checkNewHeads(repository: GitHubRepository, monitor: AgentMonitor) {
  for (const { state, draft, headSha: commit } of repository.pulls) {
    if (state !== 'open' || draft || repository.checkRuns.some(({ sha }) => sha === commit))
      continue;
    const broken = /\/broken$/m.test(repository.bare.git(['ls-tree', '-r', '--name-only', commit]));
    monitor.checks.push({ commit, result: broken ? 'failed' : 'passed' });
    repository.check(commit, { name: 'test', conclusion: broken ? 'failure' : 'success' });
  }
}
