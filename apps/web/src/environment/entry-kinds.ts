import type { MessageInitShape } from '@bufbuild/protobuf';
import type {
  EnvironmentEditSchema,
  JobEnvironment,
} from '#browser-contracts/board/v1/environment';

export type EnvironmentEdit = MessageInitShape<typeof EnvironmentEditSchema>;

/** A variable, a service or a secret file. Only a service has a `ready` command. */
export interface Entry {
  key: string;
  text: string;
  ready: string;
}

interface Field {
  label: string;
  description: string;
  required?: boolean;
}

/** One of the environment's lists whose entries are added, edited and removed by their key. */
export interface EntryKind {
  title: string;
  noun: string;
  description: string;
  fields: { key: Field; text: Field; ready?: Field };
  /** Spells a typed key as the server stores it, so that an existing entry is noticed. */
  normalKey: (typed: string) => string;
  entriesOf: (environment: JobEnvironment) => Entry[];
  /** `stored` is the entry that this one replaces. */
  saving: (entry: Entry, stored?: Entry) => EnvironmentEdit;
  removing: (key: string) => EnvironmentEdit;
}

export const VARIABLES: EntryKind = {
  title: 'Variables',
  noun: 'variable',
  description:
    'Every job gets these. Everyone in the project can read them, so make a token a secret.',
  fields: {
    key: { label: 'Name', description: 'Such as NODE_ENV.' },
    text: { label: 'Value', description: 'It is used as it is, without quotes.' },
  },
  normalKey: (typed) => typed.trim(),
  entriesOf: ({ variables }) =>
    Object.entries(variables).map(([key, text]) => ({ key, text, ready: '' })),
  saving: ({ key, text }) => ({ add: { variables: { [key]: text } } }),
  removing: (key) => ({ remove: { variables: [key] } }),
};

export const SERVICES: EntryKind = {
  title: 'Services',
  noun: 'service',
  description:
    'They start in this order inside each job’s sandbox, before set-up, and end with the job.',
  fields: {
    key: { label: 'Name', description: 'Such as db.' },
    text: {
      label: 'Command',
      description: 'Starts the service, and keeps running.',
      required: true,
    },
    ready: {
      label: 'Ready command',
      description:
        'Exits 0 once it is ready. Without one, the job waits until it listens on a port.',
    },
  },
  normalKey: (typed) => typed.trim().toLowerCase(),
  entriesOf: ({ services }) =>
    services.map(({ name, command, readyCommand }) => ({
      key: name,
      text: command,
      ready: readyCommand,
    })),
  saving: ({ key, text, ready }, stored) => ({
    remove: { readyCommands: stored ? [key] : [] },
    add: { services: [{ name: key, command: text, readyCommand: ready }] },
  }),
  removing: (key) => ({ remove: { services: [key] } }),
};

export const SECRET_FILES: EntryKind = {
  title: 'Secret files',
  noun: 'secret file',
  description: 'They are filled in from secrets and written for each job, and are never committed.',
  fields: {
    key: {
      label: 'Path',
      description: 'In the checkout, such as .env, or in the job’s home, such as ~/.npmrc.',
    },
    text: {
      label: 'Template',
      description:
        'Write ${NAME} for a secret or a variable. A job that lacks one of them gets no such file. Everyone in the project can read the template.',
      required: true,
    },
  },
  normalKey: (typed) => typed.trim().replace(/(?<=^|\/)\.\/|(?<=\/)\//g, ''),
  entriesOf: ({ files }) =>
    files.map(({ path, template }) => ({ key: path, text: template, ready: '' })),
  saving: ({ key, text }) => ({ add: { files: [{ path: key, template: text }] } }),
  removing: (key) => ({ remove: { files: [key] } }),
};
