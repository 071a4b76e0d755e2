import { platformSchema, settingsOf } from '#settings';

export const schema = platformSchema.extend({});

export class ReviewSettings extends settingsOf(schema) {}
