import { Module } from '@nestjs/common';
import { SecretController } from './secret.controller.js';

@Module({ controllers: [SecretController] })
export class SecretsModule {}
