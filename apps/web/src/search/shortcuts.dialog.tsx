import { Modal, Title } from '@mantine/core';
import { closeOverlay } from './palette.js';
import classes from './palette.module.css';
import { KeyCaps, SHORTCUTS } from './shortcuts.js';

export default function ShortcutsDialog() {
  return (
    <Modal opened title="Keys" size={780} yOffset="5vh" returnFocus={false} onClose={closeOverlay}>
      <div className={classes.sheet}>
        {Object.entries(SHORTCUTS).map(([group, bindings]) => (
          <section key={group}>
            <Title order={3}>{group}</Title>
            <dl>
              {Object.values<readonly string[]>(bindings).map(([label, ...keys]) => (
                <div key={label}>
                  <dt>{label}</dt>
                  <dd>
                    {keys.map((each) => (
                      <KeyCaps key={each} keys={each} />
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Modal>
  );
}
