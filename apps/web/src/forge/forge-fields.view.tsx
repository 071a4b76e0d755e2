import {
  NativeSelect,
  PasswordInput,
  SegmentedControl,
  SimpleGrid,
  Stack,
  Textarea,
  TextInput,
} from '@mantine/core';
import { FORGE_KINDS, FORGES, takesApp } from '#forge-kinds';
import type { FieldDecorator } from '../forms/settings-form.hook.js';

const KINDS = FORGE_KINDS.map((value) => ({ value, label: FORGES[value].label }));

interface KindProps {
  values: { kind: string; apiUrl: string };
  disabled?: boolean;
  decorate?: FieldDecorator<'kind' | 'apiUrl'>;
  onChange: (change: { kind?: string; apiUrl?: string }) => void;
}

export function KindFields({ values: { kind, apiUrl }, disabled, decorate, onChange }: KindProps) {
  return (
    <SimpleGrid cols={{ base: 1, xs: 2 }}>
      <NativeSelect
        label="Forge"
        {...decorate?.('kind')}
        description={
          kind === 'git'
            ? 'Yardmaster keeps the pull requests.'
            : 'It keeps pull requests and checks.'
        }
        data={KINDS}
        disabled={disabled}
        value={kind}
        onChange={(event) => onChange({ kind: event.target.value })}
      />
      {kind !== 'git' && (
        <TextInput
          label="API URL"
          {...decorate?.('apiUrl')}
          description="Empty, it follows from the repository."
          spellCheck={false}
          disabled={disabled}
          value={apiUrl}
          onChange={(event) => onChange({ apiUrl: event.target.value })}
        />
      )}
    </SimpleGrid>
  );
}

export const NO_CREDENTIAL = { as: 'token', token: '', appId: '', privateKey: '' };
export type TypedCredential = typeof NO_CREDENTIAL;

/** Returns the credential to send, if the person has typed one that this kind of forge accepts. */
export function credentialOf(kind: string, { as, token, appId, privateKey }: TypedCredential) {
  if (takesApp(kind) && as === 'app')
    return appId || privateKey ? { appId, privateKey } : undefined;
  return kind !== 'git' && token ? { token } : undefined;
}

interface CredentialProps {
  kind: string;
  values: TypedCredential;
  error?: string | false;
  onChange: (change: Partial<TypedCredential>) => void;
}

export function CredentialFields({ kind, values, error, onChange }: CredentialProps) {
  if (kind === 'git') return null;
  return (
    <Stack gap="xs">
      {takesApp(kind) && (
        <SegmentedControl
          aria-label="Kind of credential"
          size="xs"
          w="fit-content"
          data={[
            { value: 'token', label: 'A token' },
            { value: 'app', label: 'A GitHub App' },
          ]}
          value={values.as}
          onChange={(as) => onChange({ as })}
        />
      )}
      {takesApp(kind) && values.as === 'app' ? (
        <>
          <TextInput
            label="App ID"
            value={values.appId}
            onChange={(event) => onChange({ appId: event.target.value })}
          />
          <Textarea
            label="Private key"
            description="The whole .pem file. It is stored encrypted, and never shown again."
            rows={4}
            spellCheck={false}
            autoComplete="off"
            value={values.privateKey}
            error={error}
            onChange={(event) => onChange({ privateKey: event.target.value })}
          />
        </>
      ) : (
        <PasswordInput
          label="Token"
          description="It must be able to write to the repository. It is stored encrypted, and never shown again."
          autoComplete="new-password"
          value={values.token}
          error={error}
          onChange={(event) => onChange({ token: event.target.value })}
        />
      )}
    </Stack>
  );
}
