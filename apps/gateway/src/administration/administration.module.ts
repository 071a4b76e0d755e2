import { Module } from '@nestjs/common';
import { LoginsModule } from '../logins/logins.module.js';
import { PeopleModule } from '../people/people.module.js';
import { TelegramModule } from '../telegram/telegram.module.js';
import { PersonController } from './person.controller.js';

/** Admins' actions on people, which reach into most other features. */
@Module({ imports: [LoginsModule, PeopleModule, TelegramModule], controllers: [PersonController] })
export class AdministrationModule {}
