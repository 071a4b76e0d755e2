import { Radio, SimpleGrid, Text } from '@mantine/core';
import { capitalised } from '../design/words.js';
import classes from './welcome.module.css';

const PRESETS = {
  simple: 'Five columns. You press Run, and one agent builds the card.',
  flow: 'Seven columns. Agents break epics down and pull the work along.',
  team: 'Thirteen columns. Eleven agents build, review, test and accept.',
};

export function PresetField(props: { value: string; onChange: (preset: string) => void }) {
  return (
    <Radio.Group label="Workflow" {...props}>
      <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="xs">
        {Object.entries(PRESETS).map(([preset, summary]) => (
          <Radio.Card key={preset} value={preset} className={classes.preset}>
            <Text span size="sm" fw={600}>
              {capitalised(preset)}
            </Text>
            <Text span size="xs" c="dimmed">
              {summary}
            </Text>
          </Radio.Card>
        ))}
      </SimpleGrid>
    </Radio.Group>
  );
}
