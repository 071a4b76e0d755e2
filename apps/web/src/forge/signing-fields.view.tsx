import { Anchor, Input, Stack, Switch, Textarea } from '@mantine/core';
import { useState } from 'react';
import { ShellCommand } from '../design/sentence.view.js';
import type { FieldDecorator } from '../forms/settings-form.hook.js';

interface Signing {
  signCommits: boolean;
  signingKey: string;
}

interface Props {
  values: Signing;
  /** The public half of the stored signing key, or empty. */
  publicKey: string;
  decorate: FieldDecorator<keyof Signing>;
  onChange: (change: Partial<Signing>) => void;
}

export function SigningFields({ values, publicKey, decorate, onChange }: Props) {
  const { signCommits: signs, signingKey } = values;
  const [ownKey, setOwnKey] = useState(false);
  return (
    <Stack gap="sm">
      <Switch
        {...decorate('signCommits')}
        description={`With an SSH key that no job can read.${publicKey ? '' : ' Yardmaster makes one when you save.'}`}
        checked={signs}
        onChange={(event) => onChange({ signCommits: event.target.checked, signingKey: '' })}
      />
      {signs && publicKey && (
        <Input.Wrapper
          label="Public key"
          labelElement="div"
          description="Add it as a signing key to the commit author's account on your forge."
        >
          <ShellCommand command={publicKey} />
        </Input.Wrapper>
      )}
      {signs && !ownKey && (
        <Anchor
          component="button"
          type="button"
          size="sm"
          w="fit-content"
          onClick={() => setOwnKey(true)}
        >
          Use a key of your own
        </Anchor>
      )}
      {signs && ownKey && (
        <Textarea
          {...decorate('signingKey')}
          description="An OpenSSH private key without a passphrase. It is stored encrypted, and never shown again."
          rows={4}
          autoFocus
          spellCheck={false}
          autoComplete="off"
          value={signingKey}
          onChange={(event) => onChange({ signingKey: event.target.value })}
        />
      )}
    </Stack>
  );
}
