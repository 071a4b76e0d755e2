import type { Command } from 'commander';
import { type Key, type Person, PersonServiceDefinition } from '#contracts/gateway/v1/people';
import { allPages } from '#paging';
import { client } from '../api/client.js';
import { print } from '../terminal/output.js';
import { listTable } from '../terminal/table.js';
import { readKeys, reportLimitedKeys } from './key.commands.js';

const people = () => client(PersonServiceDefinition);

export function addCommands(program: Command): void {
  const group = program.command('person').description("manage the installation's people");

  group
    .command('list')
    .description('list everyone')
    .action(async () => {
      print(await allPages('people', (page) => people().listPeople(page)), personTable);
    });

  group
    .command('make-admin <person>')
    .description('make someone an admin')
    .action(async (person: string) => {
      print(await people().setAdmin({ person, admin: true }), statusSentence);
    });

  group
    .command('unmake-admin <person>')
    .description('take that back')
    .action(async (person: string) => {
      print(await people().setAdmin({ person, admin: false }), statusSentence);
      await reportLimitedKeys({ creator: person });
    });

  group
    .command('sign-out <person>')
    .description("end all of someone's logins")
    .action(async (person: string) => {
      const changed = await people().signOutPerson({ person });
      print(changed, ({ name }) => `${name} is signed out everywhere.`);
    });

  group
    .command('deactivate <person>')
    .description('shut someone out, and revoke the keys that they made')
    .action(async (person: string) => {
      const made = await readKeys({ creator: person });
      print(await people().deactivatePerson({ person }), ({ name }) =>
        [`${name} is deactivated.`, ...made.map(keyAfterDeactivation)].join('\n'),
      );
    });

  group
    .command('reactivate <person>')
    .description('let them sign in again')
    .action(async (person: string) => {
      const changed = await people().reactivatePerson({ person });
      print(changed, ({ name }) => `${name} can sign in again.`);
    });

  group
    .command('merge <person> <into>')
    .description('make one person of two; the second stays, and gets all that the first has')
    .action(async (person: string, into: string) => {
      print(
        await people().mergePeople({ person, into }),
        ({ name, deactivated }) =>
          `${person} is merged into ${name}${deactivated ? ', who is deactivated' : ''}.`,
      );
    });
}

function keyAfterDeactivation({ id, name, installation }: Key): string {
  return installation
    ? `They saw the token of ${name}, which belongs to the installation and still works; \`yardmaster key take-over ${id}\` gives it a new one.`
    : `Their key ${name} is revoked.`;
}

function statusOf({ deactivated, operator, adminByGroup, admin }: Person): string {
  if (deactivated) return 'deactivated';
  if (operator) return 'the operator';
  if (adminByGroup) return 'an admin through a group';
  return admin ? 'an admin' : '';
}

const statusSentence = (person: Person) =>
  `${person.name} is ${statusOf(person) || 'not an admin'}.`;

function personTable(all: Person[]): string {
  return listTable(all, {
    NAME: (person) => person.name,
    'COMES FROM': (person) => (person.singleSignOn ? 'single sign-on' : 'a link'),
    IS: statusOf,
  });
}
