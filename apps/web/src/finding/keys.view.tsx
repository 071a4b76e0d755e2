import { Kbd } from '@mantine/core';
import classes from './palette.module.css';

const MOD = navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl';

export function Keys({ keys }: { keys: string }) {
  return (
    <span className={classes.keys}>
      {keys
        .replace('Mod', MOD)
        .replace(' ', '+then+')
        .split('+')
        .map((key) => (key === 'then' ? key : <Kbd key={key}>{key}</Kbd>))}
    </span>
  );
}
