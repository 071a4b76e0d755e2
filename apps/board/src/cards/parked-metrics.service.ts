import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { gauge, Readings, type Sample } from '#telemetry/metrics';

const parked = gauge('parked_cards', 'Cards that are parked, by the reason.', ['reason']);

@Injectable()
export class ParkedMetricsService {
  constructor(readings: Readings, database: Database) {
    readings.add('cards', async () => {
      const rows = await database.manager.query<{ reason: string; cards: number }[]>(
        `SELECT parked_for AS reason, count(*)::int AS cards FROM cards
          WHERE parked_for IS NOT NULL AND NOT archived GROUP BY parked_for`,
      );
      return rows.map(({ reason, cards }): Sample => [parked, { reason }, cards]);
    });
  }
}
