import { Module } from '@nestjs/common';
import { MembersModule } from '../members/members.module.js';
import { PeopleModule } from '../people/people.module.js';
import { KeyController } from './key.controller.js';

@Module({ imports: [MembersModule, PeopleModule], controllers: [KeyController] })
export class KeysModule {}
