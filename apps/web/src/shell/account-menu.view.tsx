import { Avatar, Menu, Text, UnstyledButton, useMantineColorScheme } from '@mantine/core';
import {
  IconBrandTelegram,
  IconCheck,
  IconDeviceDesktop,
  IconDevices,
  IconLogout,
  IconMoon,
  IconShieldCog,
  IconSun,
} from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import { useState } from 'react';
import { useCaller } from '../api/caller.hook.js';
import { logins } from '../api/clients.js';
import { login } from '../api/login.js';
import { notifyOfRefusal } from '../design/command.hook.js';
import { discardDraftsOf } from '../design/draft.hook.js';
import classes from './shell.module.css';
import { TelegramDialog } from './telegram.dialog.js';

const SCHEMES = [
  { scheme: 'auto', label: 'As the system', Glyph: IconDeviceDesktop },
  { scheme: 'light', label: 'Light', Glyph: IconSun },
  { scheme: 'dark', label: 'Dark', Glyph: IconMoon },
] as const;

async function signOut(person: string) {
  try {
    await logins.signOut({});
  } catch (error) {
    notifyOfRefusal('Signed out in this browser only', error);
  }
  sessionStorage.clear();
  discardDraftsOf(person);
  login.end({ atWill: true });
}

export function AccountMenu() {
  const { id, name, admin } = useCaller();
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  const [linking, setLinking] = useState(false);
  return (
    <Menu width={210}>
      <Menu.Target>
        <UnstyledButton className={classes.menuButton} aria-label={`Account: ${name}`}>
          <Avatar name={name} size={22} color="brand" />
          <Text span inherit truncate visibleFrom="sm">
            {name}
          </Text>
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>
          Signed in as {name}
          {admin && ', an admin'}
        </Menu.Label>
        {SCHEMES.map(({ scheme, label, Glyph }) => (
          <Menu.Item
            key={scheme}
            leftSection={<Glyph size={14} />}
            rightSection={scheme === colorScheme && <IconCheck size={14} aria-label="chosen" />}
            onClick={() => setColorScheme(scheme)}
          >
            {label}
          </Menu.Item>
        ))}
        <Menu.Divider />
        {admin && (
          <Menu.Item component={Link} to="/admin" leftSection={<IconShieldCog size={14} />}>
            Administration
          </Menu.Item>
        )}
        <Menu.Item component={Link} to="/logins" leftSection={<IconDevices size={14} />}>
          Logins and passkeys
        </Menu.Item>
        <Menu.Item leftSection={<IconBrandTelegram size={14} />} onClick={() => setLinking(true)}>
          Telegram
        </Menu.Item>
        <Menu.Item leftSection={<IconLogout size={14} />} onClick={() => void signOut(id)}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
      {linking && <TelegramDialog onClose={() => setLinking(false)} />}
    </Menu>
  );
}
