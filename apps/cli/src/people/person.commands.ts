import type { Command } from 'commander';
import { type Person, PersonServiceDefinition } from '#contracts/gateway/v1/people';
import { allPages } from '#rpc';
import { client } from '../api/client.js';
import { print } from '../terminal/output.js';
import { table } from '../terminal/table.js';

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
      print(await people().setAdmin({ person, admin: true }), standingSentence);
    });

  group
    .command('unmake-admin <person>')
    .description('take that back')
    .action(async (person: string) => {
      print(await people().setAdmin({ person, admin: false }), standingSentence);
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
      const changed = await people().deactivatePerson({ person });
      print(changed, ({ name }) => `${name} is deactivated, and the keys they made are revoked.`);
    });

  group
    .command('reactivate <person>')
    .description('let them sign in again')
    .action(async (person: string) => {
      const changed = await people().reactivatePerson({ person });
      print(changed, ({ name }) => `${name} can sign in again.`);
    });
}

function standingOf({ deactivated, operator, adminByGroup, admin }: Person): string {
  if (deactivated) return 'deactivated';
  if (operator) return 'the operator';
  if (adminByGroup) return 'an admin through a group';
  return admin ? 'an admin' : '';
}

const standingSentence = (person: Person) =>
  `${person.name} is ${standingOf(person) || 'not an admin'}.`;

function personTable(all: Person[]): string {
  return table([
    ['NAME', 'COMES FROM', 'IS'],
    ...all.map((one) => [
      one.name,
      one.singleSignOn ? 'single sign-on' : 'a link',
      standingOf(one),
    ]),
  ]);
}
