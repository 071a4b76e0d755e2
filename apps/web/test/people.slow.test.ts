import { eventually, query, until } from '#testing';
import { callAs } from '#testing/browser';
import { button, pick, see, useWebApp } from './web-app.js';

const app = useWebApp({ args: ['--no-runner'] });

const row = (page, name) => page.getByRole('listitem', { name, exact: true });

async function invite(owner, project, role) {
  await owner.goto(`/projects/${project}/settings/members`);
  await pick(owner, 'Invite as', role);
  await button(owner, 'Make a link').click();
  return owner.getByLabel('Invitation link').inputValue();
}

async function join(link, name) {
  const page = await app.browser.visitor();
  await page.goto(link);
  await page.getByLabel('Your name').fill(name);
  await button(page, 'Join').click();
  await button(page, `Account: ${name}`).waitFor();
  return page;
}

test("an invited member joins once, cannot do an owner's things, and can be demoted and removed", async () => {
  const owner = await app.openProject('A');
  const link = await invite(owner, 'A', /^Member/);
  const guest = await join(link, 'Guest');
  expect(new URL(guest.url())).toMatchObject({ pathname: '/projects/A', hash: '' });
  const late = await app.browser.visitor();
  await late.goto(link);
  await see(late, 'This invitation has been used');

  await guest.goto('/projects/A/settings/members');
  await row(guest, 'Guest').waitFor();
  expect(await guest.getByRole('main').getByRole('button').count()).toBe(0);
  await expect(
    callAs(guest, 'gateway.v1.InvitationService/CreateInvitation', { project: 'A' }),
  ).rejects.toThrow('permission_denied');
  await guest.getByRole('link', { name: 'API keys' }).click();
  await see(guest, 'Only an owner manages API keys');
  await guest.goto('/projects/A/settings/workflow?column=to_do');
  expect(await guest.getByRole('switch', { name: /^WIP/ }).isEnabled()).toBe(true);
  expect(await guest.getByRole('switch', { name: /^Protected/ }).isEnabled()).toBe(false);
  expect(await button(guest, 'Remove column').count()).toBe(0);

  await owner.reload();
  await pick(owner, 'Role of Guest', /^Viewer/);
  await see(guest, 'You may read the workflow.');
  const editable = guest
    .getByRole('main')
    .locator('input:not([readonly], [disabled], [type=hidden])');
  expect(await editable.count()).toBe(0);

  await button(owner, 'More for Guest').click();
  await owner.getByRole('menuitem', { name: 'Remove from the project' }).click();
  await button(owner, 'Remove').click();
  await row(owner, 'Guest').waitFor({ state: 'detached' });
  await see(guest, 'no longer one of its members');
  await guest
    .getByRole('navigation', { name: 'Project', exact: true })
    .waitFor({ state: 'detached' });
  expect(await guest.getByText('No runner is connected').count()).toBe(0);
});

test('someone signed in joins as themselves, a revoked link is useless, and a lost login is recovered', async () => {
  const owner = await app.openProject('B');
  await app.openProject('C');
  const guest = await join(await invite(owner, 'B', /^Viewer/), 'Returner');
  const revoked = await invite(owner, 'C', /^Owner/);
  await button(owner, 'Revoke').click();
  await owner.getByLabel('Invitation link').waitFor({ state: 'detached' });
  await guest.goto(revoked);
  await see(guest, 'was revoked');
  await guest.goto(await invite(owner, 'C', /^Approver/));
  await button(guest, 'Join as Returner').click();
  await button(guest, 'New card').waitFor();

  await owner.reload();
  await button(owner, 'More for Returner').click();
  await owner.getByRole('menuitem', { name: 'Make a recovery link' }).click();
  const recovered = await app.browser.visitor();
  const link = await owner.getByLabel('Recovery link', { exact: true }).inputValue();
  await owner.goto(link);
  await see(owner, 'This link is for Returner');
  await recovered.goto(link);
  await button(recovered, 'Account: Returner').waitFor();
});

test("a key's token is shown once, starts work if it may, and ends when it is revoked", async () => {
  const page = await app.openProject('D');
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto('/projects/D/settings/keys');
  await button(page, 'New key').click();
  await page.getByRole('textbox', { name: 'Name' }).fill('nightly');
  await page.getByLabel('May start work').check();
  await button(page, 'Create').click();
  await button(page, 'Copy').click();
  const env = {
    YARDMASTER_TOKEN: await until(() => page.evaluate('navigator.clipboard.readText()')),
  };
  const file = () =>
    app.installation.raw(['card', 'add', 'D', 'Red', '--column', 'to_do'], { env });
  expect((await file()).exitCode).toBe(0);

  await page.reload();
  await see(row(page, 'nightly'), 'Starts work');
  expect(await page.getByLabel('Token').count()).toBe(0);
  await button(page, 'Revoke').click();
  await button(page.getByRole('dialog'), 'Revoke').click();
  await see(page, 'No keys yet');
  await eventually(async () => expect((await file()).exitCode).not.toBe(0));
});

test('a raised role reaches an open tab, and a removal lets the remover take a key over', async () => {
  const owner = await app.openProject('E');
  const leaver = await join(await invite(owner, 'E', /^Viewer/), 'Leaver');
  await leaver.goto('/projects/E/settings/keys');
  await see(leaver, 'Only an owner manages API keys');
  await app.installation.cli('member', 'set-role', 'E', 'Leaver', 'owner');
  await button(leaver, 'New key').waitFor();
  const make = (name) => callAs(leaver, 'gateway.v1.KeyService/CreateKey', { name, project: 'E' });
  const [kept, dropped] = [await make('pipeline'), await make('private')];
  const whoami = (token) => app.installation.raw(['whoami'], { env: { YARDMASTER_TOKEN: token } });

  await owner.reload();
  await button(owner, 'More for Leaver').click();
  await owner.getByRole('menuitem', { name: 'Remove from the project' }).click();
  await button(row(owner, 'pipeline'), 'Take over').dblclick();
  const token = await owner.getByLabel('Token', { exact: true }).inputValue();
  await button(owner, 'Remove').click();
  await see(leaver, 'no longer one of its members');
  expect((await whoami(token)).stdout).toContain('member in E');
  expect((await whoami(kept.token)).stderr).toContain('has a new token');
  expect((await whoami(dropped.token)).stderr).toContain('Leaver, is no longer a member of E');

  await owner.getByRole('link', { name: 'API keys' }).click();
  await see(row(owner, 'private'), 'It has stopped');
  await owner.getByRole('link', { name: 'Audit log' }).click();
  await see(owner, 'Remove member Leaver');
});

test('an admin merges two people, and the one who stays has the cards and drafts of both', async () => {
  const { cli, env } = app.installation;
  const admin = await app.openProject('F');
  const first = await join(await invite(admin, 'F', /^Viewer/), 'Twice');
  const second = await join(await invite(admin, 'F', /^Member/), 'Twice again');
  const { key: card } = await cli('card', 'add', 'F', 'Theirs', '--assign-person', 'Twice again');
  const { id } = await callAs(second, 'gateway.v1.LoginService/GetCaller', {});
  // The draft is put straight into the table, because the API would need a diff for it.
  await query(
    env.YARDMASTER_DATABASE_URL,
    `INSERT INTO review.line_comments (id, card, author_id, author, file, line, side, commit, text,
                                       create_request, create_time)
     VALUES ('1', $1, $2, 'Twice again', 'a', 1, 'new', 'abc', 'Unsent', '1', now())`,
    [card, id],
  );

  await admin.goto('/admin');
  await button(admin, 'More for Twice again').click();
  await admin.getByRole('menuitem', { name: /^Merge/ }).click();
  await pick(admin, 'Who stays', /^Twice$/);
  await button(admin, 'Merge').dblclick();
  await button(second, 'Account: Twice').waitFor();
  await button(first, 'New card').waitFor();
  const mine = { project: 'F', filter: { assignees: ['me'] } };
  await eventually(async () => {
    const { cards } = await callAs(first, 'board.v1.CardService/ListCards', mine);
    expect(cards).toMatchObject([{ key: card, assignee: { name: 'Twice' } }]);
    const drafts = await callAs(first, 'review.v1.LineCommentService/ListLineComments', { card });
    expect(JSON.stringify(drafts)).toContain('Unsent');
  });
  expect(await admin.getByRole('alert').count()).toBe(0);
});
