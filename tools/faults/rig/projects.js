import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Git } from '#git';
import { createRepository } from '#testing';

/**
 * Where `approves` is set, nothing merges without the client's yes. A train takes one card at a
 * time, so the kinds that get most of the cards have several projects.
 */
const KINDS = [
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

const NOTE_PUSHES = '#!/bin/sh\ncat >>pushes\n';
const CI_PERIOD_MS = 250;

/** Each preset on plain git and on the GitHub double. */
export async function createProjects(rig) {
  const script = (name) => readFile(new URL(`../repository/${name}`, import.meta.url), 'utf8');
  const files = {
    'README.md': '# Fault run\n',
    'agent.sh': await script('agent.sh'),
    'check.sh': await script('check.sh'),
  };
  const webhooks = await rig.openFront('http');
  const create = async (project) => {
    const hosted =
      project.forge === 'github' && rig.github.createRepository(`acme/${project.key}`, { files });
    const origin = hosted ? hosted.bare.folder : await createOrigin(rig, project, files);
    await keepRecord(origin);
    await rig.api.projects.createProject({
      ...{ key: project.key, preset: project.preset, maxRounds: 8 },
      agentCommand: `exec bash agent.sh ${rig.register.port} ${rig.folder}`,
      autoMerge: project.preset === 'team' || !project.approves,
      ...(hosted
        ? {
            repository: hosted.url,
            forge: { kind: 'github', credential: { token: rig.github.token } },
          }
        : { repository: origin, checkCommand: `exec bash check.sh ${rig.register.port}` }),
    });
    if (hosted) await connectForge(rig, project, hosted, webhooks);
    return { ...project, origin };
  };
  return Promise.all(PROJECTS.map(create));
}

async function createOrigin({ folder }, { key }, files) {
  const git = await createRepository(join(folder, 'checkouts', key), { files });
  const origin = join(folder, 'origins', `${key}.git`);
  await git.run(['clone', '--bare', '.', origin]);
  return origin;
}

/** Has the repository itself note each push, and each commit that its base branch has been at. */
async function keepRecord(origin) {
  await new Git(origin).run(['config', 'core.logAllRefUpdates', 'true']);
  await writeFile(join(origin, 'pushes'), '');
  await writeFile(join(origin, 'hooks/post-receive'), NOTE_PUSHES, { mode: 0o755 });
}

async function connectForge(rig, { key: project, method = 'merge' }, repository, webhooks) {
  await rig.api.forges.updateForgeSettings({
    project,
    settings: { mergeMethod: method, expectedChecks: ['test'] },
    updateMask: ['merge_method', 'expected_checks'],
  });
  const { secret } = await rig.api.forges.getWebhookSecret({ project });
  repository.webhooks.subscribe({ url: `http://${webhooks.address}/webhooks/${project}`, secret });
  const timer = setInterval(() => checkNewHeads(repository, rig.register), CI_PERIOD_MS);
  rig.atClose(() => clearInterval(timer));
}

/** The forge's CI, which judges as check.sh does. */
function checkNewHeads(repository, register) {
  for (const { state, draft, headSha: commit } of repository.pulls) {
    if (state !== 'open' || draft || repository.checkRuns.some(({ sha }) => sha === commit))
      continue;
    const broken = /\/broken$/m.test(repository.bare.git(['ls-tree', '-r', '--name-only', commit]));
    register.checks.push({ commit, result: broken ? 'failed' : 'passed' });
    repository.check(commit, { name: 'test', conclusion: broken ? 'failure' : 'success' });
  }
}
