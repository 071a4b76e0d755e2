import { Module } from '@nestjs/common';
import { ReconcileModule } from '../reconcile/reconcile.module.js';
import { PersonConsumer } from './person.consumer.js';

@Module({ imports: [ReconcileModule], controllers: [PersonConsumer] })
export class PeopleModule {}
