import { Anchor, Input, Stack, Switch, Textarea } from '@mantine/core';
import { ShellCommand } from '../design/sentence.view.js';

interface Props {
  signs: boolean;
  /** Of the key that is stored, if there is one. */
  publicKey: string;
  /** Unset until the person chooses to give one. */
  privateKey?: string;
  onSwitch: (signs: boolean) => void;
  onType: (privateKey: string) => void;
}

export function SigningFields({ signs, publicKey, privateKey, onSwitch, onType }: Props) {
  return (
    <Stack gap="sm">
      <Switch
        label="Sign commits"
        description={`With an SSH key that no job can read.${publicKey ? '' : ' Yardmaster makes one when you save.'}`}
        checked={signs}
        onChange={(event) => onSwitch(event.target.checked)}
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
      {signs && privateKey === undefined && (
        <Anchor
          component="button"
          type="button"
          size="sm"
          w="fit-content"
          onClick={() => onType('')}
        >
          Use a key of your own
        </Anchor>
      )}
      {signs && privateKey !== undefined && (
        <Textarea
          label="Signing key"
          description="An OpenSSH private key without a passphrase. It is stored encrypted, and never shown again."
          rows={4}
          autoFocus
          spellCheck={false}
          autoComplete="off"
          value={privateKey}
          onChange={(event) => onType(event.target.value)}
        />
      )}
    </Stack>
  );
}
