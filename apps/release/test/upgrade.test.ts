import { join } from 'node:path';
import { topics } from '#bus';
import { RepositoryServiceDefinition } from '#contracts/release/v1/repository';
import { Database } from '#database';
import { platformMigrations } from '#service';
import { createLogger } from '#telemetry';
import { admin, commitFiles, createRepository, eventually, openTestbed } from '#testing';
import { migrations, start } from '../src/main.js';

/** How many migrations release 0.1.0 has. */
const RELEASED = 3;

let testbed;
beforeAll(async () => (testbed = await openTestbed()));
afterAll(() => testbed.close());

it('gives a project of 0.1.0 its identity, and notices a rewrite under its open card', async () => {
  const git = await createRepository(join(testbed.home, 'shop'));
  await git.run(['config', 'user.name', 'Ada']);
  await git.run(['config', 'user.email', 'ada@example.com']);
  const leak = await commitFiles(git, { leak: 'key' });
  const head = await commitFiles(git, { work: '1' });
  await git.run(['branch', 'card/1']);
  await git.run(['reset', '--hard', `${leak}^`]);

  const old = await Database.open({
    ...{ url: testbed.env.YARDMASTER_DATABASE_URL, poolSize: 1, silenceMs: 10_000 },
    ...{ schema: 'release', entities: [], logger: createLogger('test', 'silent') },
    migrations: [...platformMigrations, ...migrations.slice(0, RELEASED)],
  });
  await old.manager.query(`
    INSERT INTO repositories (project, forge, url, base_branch, sealed_webhook_secret, merge_method,
                              expected_checks, woken)
      VALUES ('C', 'git', '${git.folder}', 'main', '', 'merge', '{}', true);
    INSERT INTO changes (card, project, title, branch, commit, ready, "order", tags)
      VALUES ('C-1', 'C', 'Work', 'card/1', '${head}', true, '', '[]');
    INSERT INTO pull_requests (project, number, card, branch, base_branch, state, head,
                               judged_commit, seen_commit, base_commit, merge_base)
      VALUES ('C', 1, 'C-1', 'card/1', 'main', 'open', '${head}', '${head}', '${head}', '${leak}', '${leak}')`);
  await old.close();

  const pulls = await testbed.follow(topics.pullRequest);
  await testbed.start(start);
  const repository = testbed
    .client(RepositoryServiceDefinition, admin)
    .getRepository({ project: 'C' });
  expect(await repository).toMatchObject({ id: 'C', commitAuthor: { name: 'Ada' } });
  await eventually(() => expect(pulls.get('C-1').problem).toMatch('have been moved onto main'));
  expect(await git.run(['log', '--format=%ce', 'main..card/1'])).toBe('ada@example.com');
  expect(await git.run(['ls-tree', '--name-only', 'card/1'])).toBe('README.md\nwork');
});
