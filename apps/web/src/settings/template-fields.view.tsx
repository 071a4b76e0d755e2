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
import type { FieldDecorator } from '../forms/settings-form.hook.js';
import { useProject } from '../projects/project.hook.js';
import classes from './template.module.css';

export const TEMPLATE_LABELS = { branchTemplate: 'Branch name', messageTemplate: 'Commit message' };

export const TEMPLATE_CHECKS = {
  branchTemplate: (typed: string) => branchTemplateProblem(normalTemplate(typed)),
  messageTemplate: (typed: string) => messageTemplateProblem(normalTemplate(typed)),
};

type Templates = Record<keyof typeof TEMPLATE_LABELS, string>;

const TEMPLATES = [
  {
    field: 'branchTemplate',
    description: 'For branches that are made from now on.',
    byDefault: DEFAULT_BRANCH_TEMPLATE,
    apply: branchName,
  },
  {
    field: 'messageTemplate',
    description: 'Its first line, and the title of pull requests.',
    byDefault: DEFAULT_MESSAGE_TEMPLATE,
    apply: commitSubject,
  },
] as const;

const NOTES: Partial<Record<string, string>> = {
  commit_type: 'or feat, chore or docs',
  tracker: "from the card's title or description",
};

interface Props {
  values: Templates;
  decorate: FieldDecorator<keyof Templates>;
  onChange: (change: Partial<Templates>) => void;
}

export function TemplateFields({ values, decorate, onChange }: Props) {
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
        {TEMPLATES.map(({ field, description, byDefault, apply }) => {
          const template = normalTemplate(values[field]);
          const decorated = decorate(field);
          return (
            <div key={field}>
              <TextInput
                {...decorated}
                description={description}
                placeholder={byDefault}
                spellCheck={false}
                styles={{ input: { fontFamily: 'var(--mono)' } }}
                value={values[field]}
                onChange={(event) => onChange({ [field]: event.target.value })}
              />
              {!decorated.error && (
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
