import { topics } from '#bus';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import { InvitationServiceDefinition, MemberServiceDefinition } from '#contracts/gateway/v1/people';
import { noSuchProject } from '#service';
import { person, service, until } from '#testing';
import { codeOf, openGateway } from './gateway.js';

let gateway;
beforeAll(async () => {
  gateway = await openGateway();
  await gateway.createProject('A');
  const getProject = ({ project }) => {
    if (project !== 'FRESH') throw noSuchProject(project);
    return { key: project };
  };
  await gateway.testbed.fake([ProjectServiceDefinition, { getProject }]);
});
afterAll(() => gateway.close());

const members = (token = gateway.admin) => gateway.client(MemberServiceDefinition, token);
const invitations = (token?) => gateway.client(InvitationServiceDefinition, token);
const rolesOf = async ({ token }) => (await gateway.whoIs(token)).roles;
const refused = (call, reason) => expect(call).rejects.toMatchObject({ reason });

async function invite(project, role, token = gateway.admin) {
  const { url, invitation } = await invitations(token).createInvitation({ project, role });
  return { code: codeOf(url), id: invitation.id, url };
}

describe('members', () => {
  it('are listed for a viewer by name, admins as owners, a page at a time', async () => {
    await gateway.createProject('LIST');
    const viewer = await gateway.join('LIST', 'viewer', 'Zed viewer');
    await gateway.join('LIST', 'approver', 'an approver');
    const first = await members(viewer.token).listMembers({ project: 'list', pageSize: 2 });
    const rest = await members(viewer.token).listMembers({
      project: 'LIST',
      pageToken: first.nextPageToken,
    });
    expect([...first.members, ...rest.members]).toMatchObject([
      { name: 'an approver', role: 'approver' },
      { name: 'operator', role: 'owner', admin: true },
      { name: 'Zed viewer', role: 'viewer', person: viewer.id },
    ]);
    await refused(members(viewer.token).listMembers({ project: 'A' }), 'NO_PROJECT');
  });

  it('are changed and removed by an owner, and by nobody less', async () => {
    const [owner, approver] = [
      await gateway.join('A', 'owner'),
      await gateway.join('A', 'approver'),
    ];
    const change = { project: 'A', person: approver.name };
    await refused(members(approver.token).setMemberRole({ ...change, role: 'owner' }), 'ROLE');
    await refused(members(approver.token).removeMember({ ...change, person: owner.id }), 'ROLE');
    await refused(members(owner.token).setMemberRole({ ...change, role: 'boss' }), 'NO_ROLE');
    await refused(
      members(owner.token).removeMember({ ...change, person: 'operator' }),
      'ADMIN_MEMBER',
    );

    await members(owner.token).setMemberRole({ ...change, role: 'viewer' });
    expect(await rolesOf(approver)).toEqual({ A: 'viewer' });
    await members(owner.token).removeMember(change);
    expect(await rolesOf(approver)).toEqual({});
    await refused(members(owner.token).setMemberRole({ ...change, role: 'viewer' }), 'NO_MEMBER');
  });

  it('keep one owner when all step down at once', async () => {
    const creator = await gateway.join('A', 'viewer');
    await gateway.createProject('LAST', creator.token);
    const owners = [creator];
    while (owners.length < 6) owners.push(await gateway.join('LAST', 'owner'));
    const tries = await Promise.allSettled(
      owners.map(({ id }) => members().removeMember({ project: 'LAST', person: id })),
    );
    expect(tries.flatMap((each) => each.reason?.reason ?? [])).toEqual(['LAST_OWNER']);
  });

  it('are not changed by an owner who stepped down while the call was on its way', async () => {
    const { id } = await gateway.join('A', 'viewer');
    const stale = { ...person('owner', 'A'), id };
    const asOwner = (definition) => gateway.testbed.client(definition, stale);
    await refused(
      asOwner(MemberServiceDefinition).setMemberRole({ project: 'A', person: id, role: 'owner' }),
      'ROLE',
    );
    await refused(asOwner(InvitationServiceDefinition).createInvitation({ project: 'A' }), 'ROLE');
  });

  it('do not get a removed creator back when the project changes', async () => {
    const creator = await gateway.join('A', 'viewer');
    await gateway.createProject('GONE', creator.token);
    await gateway.join('GONE', 'owner');
    await members().removeMember({ project: 'GONE', person: creator.id });
    await gateway.testbed.publish(
      topics.project,
      { key: 'GONE', creator: creator.id },
      { at: 1000 },
    );
    await until(
      async () =>
        (await gateway.testbed.query('SELECT FROM gateway.inbox WHERE version = 1000')).length,
    );
    expect(await rolesOf(creator)).toEqual({ A: 'viewer' });
  });

  it('are found by id or name, for services only', async () => {
    const { id } = await gateway.join('A', 'member', 'Findable');
    await gateway.join('A', 'viewer', id);
    const { findMember } = gateway.testbed.client(MemberServiceDefinition, service);
    for (const person of [id, 'findable']) {
      expect(await findMember({ project: 'A', person })).toMatchObject({
        person: id,
        name: 'Findable',
        role: 'member',
      });
    }
    expect(await findMember({ project: 'B', person: 'operator' })).toMatchObject({ role: 'owner' });
    await refused(findMember({ project: 'B', person: id }), 'NO_MEMBER');
    await refused(members().findMember({ project: 'A', person: id }), 'CALLER');
  });
});

describe('an invitation', () => {
  it('says what it is for, and gives a visitor a login with its role', async () => {
    const { code, url } = await invite('A', '');
    expect(url).toBe(`${gateway.url}/invite#${code}`);
    expect(await invitations().previewInvitation({ code })).toMatchObject({
      project: 'A',
      role: 'member',
      inviter: 'operator',
    });
    const { login } = await invitations().acceptInvitation({ code, name: '  新人\n🎉 ' });
    expect(await gateway.whoIs(login.token)).toMatchObject({
      name: '新人 🎉',
      admin: false,
      roles: { A: 'member' },
    });
    await refused(invitations().previewInvitation({ code }), 'NO_INVITATION');
  });

  it("raises a signed-in person's role, and never lowers it", async () => {
    const person = await gateway.join('A', 'viewer');
    for (const role of ['approver', 'member']) {
      const accepted = await invitations(person.token).acceptInvitation(await invite('A', role));
      expect(accepted).toEqual({ project: 'A', role: 'approver' });
    }
    expect(await rolesOf(person)).toEqual({ A: 'approver' });
  });

  it('is not used up by a name that is refused', async () => {
    const { code } = await invite('A', 'viewer');
    await refused(invitations().acceptInvitation({ code, name: 'OPERATOR' }), 'NAME_TAKEN');
    for (const name of [' ', 'x'.repeat(101), 'red\u001b[31m']) {
      await refused(invitations().acceptInvitation({ code, name }), 'NAME');
    }
    await invitations().acceptInvitation({ code, name: 'at last' });
  });

  it('lets one of many who race for it in', async () => {
    const { code } = await invite('A', 'viewer');
    const tries = await Promise.allSettled(
      Array.from({ length: 12 }, (_, n) =>
        invitations().acceptInvitation({ code, name: `racer ${n}` }),
      ),
    );
    expect(tries.flatMap((each) => each.reason?.reason ?? [])).toEqual(
      Array(11).fill('NO_INVITATION'),
    );
  });

  it('is listed until it is revoked or expires', async () => {
    await gateway.createProject('OPEN');
    const [kept, revoked, expired] = await Promise.all(
      [1, 2, 3].map(() => invite('OPEN', 'viewer')),
    );
    const owners = invitations(gateway.admin);
    await refused(owners.revokeInvitation({ project: 'A', invitation: kept.id }), 'NO_INVITATION');
    await owners.revokeInvitation({ project: 'OPEN', invitation: revoked.id });
    await gateway.testbed.query(
      `UPDATE gateway.invitation SET expire_time = now() - interval '1 second' WHERE id = $1`,
      [expired.id],
    );
    expect((await owners.listInvitations({ project: 'OPEN' })).invitations).toMatchObject([
      { id: kept.id, inviter: 'operator' },
    ]);
    for (const { code } of [revoked, expired]) {
      await refused(invitations().acceptInvitation({ code, name: 'late' }), 'NO_INVITATION');
    }
  });

  it('is made only by an owner, and ends when they are one no longer', async () => {
    const owner = await gateway.join('A', 'owner');
    const { code } = await invite('A', 'owner', owner.token);
    await members().setMemberRole({ project: 'A', person: owner.id, role: 'approver' });
    await refused(invitations(owner.token).acceptInvitation({ code }), 'NO_INVITATION');
    await refused(invite('A', 'viewer', owner.token), 'ROLE');
  });

  it('needs a project that exists, even if its event has not come yet', async () => {
    await refused(invite('TYPO', 'viewer'), 'NO_PROJECT');
    await refused(invite('*', 'owner'), 'NO_PROJECT');
    await invite('FRESH', 'viewer');
  });
});
