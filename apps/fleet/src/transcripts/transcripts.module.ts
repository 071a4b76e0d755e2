import { Module } from '@nestjs/common';
import { ActivityService } from './activity.service.js';
import { TranscriptReaderService } from './transcript-reader.service.js';
import { TranscriptRetentionService } from './transcript-retention.service.js';
import { TranscriptWriterService } from './transcript-writer.service.js';
import { TranscriptController } from './transcript.controller.js';

@Module({
  controllers: [TranscriptController],
  providers: [
    ActivityService,
    TranscriptReaderService,
    TranscriptRetentionService,
    TranscriptWriterService,
  ],
})
export class TranscriptsModule {}
