import { Module } from '@nestjs/common';
import { ChangeRequestsService } from './change-requests.service.js';

@Module({ providers: [ChangeRequestsService], exports: [ChangeRequestsService] })
export class ChangeRequestsModule {}
