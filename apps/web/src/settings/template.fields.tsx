import { Input, SimpleGrid, TextInput } from '@mantine/core';
import {
  BRANCH_PLACEHOLDERS,
  branchName,
  branchTemplateProblem,
  commitSubject,
  DEFAULT_BRANCH_TEMPLATE,
  DEFAULT_MESSAGE_TEMPLATE,
  MESSAGE_PLACEHOLDERS,
  messageTemplateProblem,
  normalTemplate,
} from '#workflow';
import design from '../design/design.module.css';
import { useProject } from '../projects/project.context.js';
import classes from './template.module.css';

interface Templates {
  branchTemplate: string;
  messageTemplate: string;
}

const TEMPLATES = [
  {
    field: 'branchTemplate',
    label: 'Branch name',
    description: 'For branches that are made from now on.',
    byDefault: DEFAULT_BRANCH_TEMPLATE,
    problemOf: branchTemplateProblem,
    apply: branchName,
  },
  {
    field: 'messageTemplate',
    label: 'Commit message',
    description: 'Its first line, and the title of pull requests.',
    byDefault: DEFAULT_MESSAGE_TEMPLATE,
    problemOf: messageTemplateProblem,
    apply: commitSubject,
  },
] as const;

const NOTES: Partial<Record<string, string>> = {
  commit_type: 'or feat, chore or docs',
  tracker: "from the card's title or description",
};

interface Props {
  values: Templates;
  onChange: (change: Partial<Templates>) => void;
}

export function TemplateFields({ values, onChange }: Props) {
  const { project } = useProject();
  const card = {
    key: `${project.key}-42`,
    type: 'bug',
    title: 'Keep the basket after sign-in',
    description: 'Reported as HELP-123.',
  } as const;

  return (
    <>
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        {TEMPLATES.map(({ field, label, description, byDefault, problemOf, apply }) => {
          const template = normalTemplate(values[field]);
          const problem = problemOf(template);
          return (
            <div key={field}>
              <TextInput
                label={label}
                description={description}
                placeholder={byDefault}
                spellCheck={false}
                styles={{ input: { fontFamily: 'var(--mono)' } }}
                value={values[field]}
                error={problem}
                onChange={(event) => onChange({ [field]: event.target.value })}
              />
              {!problem && (
                <Input.Description mt={6} style={{ overflowWrap: 'anywhere' }}>
                  Example: <output className={design.code}>{apply(template, card)}</output>
                </Input.Description>
              )}
            </div>
          );
        })}
      </SimpleGrid>
      <dl className={classes.legend} aria-label="Placeholders">
        {MESSAGE_PLACEHOLDERS.map((name) => (
          <div key={name}>
            <dt className={design.code}>{`{${name}}`}</dt>
            <dd>
              {commitSubject(`{${name}}`, card)}
              {NOTES[name] && `, ${NOTES[name]}`}
              {!BRANCH_PLACEHOLDERS.includes(name) && ' (messages only)'}
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}
