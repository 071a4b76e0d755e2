import { useLocalStorage } from '@mantine/hooks';
import type { Need } from '#browser-contracts/board/v1/card';
import { forPage } from '../api/page-words.js';

const KEY = 'yardmaster.notifications';
/** If more needs than this arise at once, they share one notification. */
const MOST_AT_ONCE = 3;

/** Browsers offer notifications on HTTPS and on loopback only. */
export const CAN_NOTIFY = isSecureContext && 'Notification' in window;

/** Holds this browser's notification setting, which its tabs share. */
export function useNotifications() {
  const [wanted, setWanted] = useLocalStorage({
    key: KEY,
    defaultValue: false,
    getInitialValueInEffect: false,
  });
  return {
    on: wanted && Notification.permission === 'granted',
    /** Returns false if the browser refuses the permission. */
    async turn(on: boolean) {
      const allowed = !on || (await Notification.requestPermission()) === 'granted';
      setWanted(on && allowed);
      return allowed;
    },
  };
}

export function notifyOf(needs: Need[], open: () => void) {
  if (localStorage.getItem(KEY) !== 'true' || Notification.permission !== 'granted') return;
  const notices =
    needs.length > MOST_AT_ONCE
      ? [{ title: 'Several cards need you', body: needs.map(({ card }) => card).join(', ') }]
      : needs.map(({ card, title, question, message }) => ({
          title: `${card} ${title}`,
          body: question?.text ?? forPage(message),
        }));
  for (const { title, body } of notices) {
    const notification = new Notification(title, { body, icon: '/favicon.svg' });
    notification.addEventListener('click', () => {
      window.focus();
      open();
      notification.close();
    });
  }
}
