import { startGitHub, until } from '#testing';
import { openReleaseTestbed } from './release-testbed.js';

const POLLS_AN_HOUR = 120;

it("polls for five hundred open cards within GitHub's rate limit", async () => {
  const github = await startGitHub();
  const release = await openReleaseTestbed({ YARDMASTER_RELEASE_POLL_MS: '1000' });
  try {
    const { hub, ...project } = await release.project({ check: '', github });
    await project.setForge({ expectedChecks: ['ci'] });
    const commit = await project.push('work', { a: '1' });
    const cards = Array.from({ length: 500 }, project.card);
    const input = cards.map(({ branch }) => `create refs/heads/${branch} ${commit}\n`).join('');
    await project.origin.run(['update-ref', '--stdin'], { input });
    hub.noticePush();
    await Promise.all(cards.map((card) => card.tell({ commit, ready: true })));
    const settled = ({ pull }) => pull?.checks.length && !pull.problem;
    await until(() => cards.every(settled), 240_000);
    expect(hub.pulls).toHaveLength(500);

    const isPoll = ({ route, query }) => /^GET .*pulls$/.test(route) && !query.head && !query.page;
    async function requestsOf(polls) {
      const from = github.requests.length;
      await until(() => github.requests.slice(from).filter(isPoll).length > polls, 60_000);
      return github.requests.length - from;
    }
    await requestsOf(3);
    // Those that an ETag makes free are counted too.
    expect(((await requestsOf(5)) / 5) * POLLS_AN_HOUR).toBeLessThan(github.rateLimit.limit);
  } finally {
    await release.testbed.close();
    await github.close();
  }
}, 360_000);
