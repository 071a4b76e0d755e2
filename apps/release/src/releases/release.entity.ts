import { Column, Entity, PrimaryColumn } from 'typeorm';
import { Delivery, Release } from '#contracts/release/v1/release';
import { messageColumn } from '#database';

@Entity('deliveries')
export class DeliveryEntity {
  @PrimaryColumn('text') project!: string;
  @Column(messageColumn(Delivery)) delivery!: Delivery;
}

@Entity('releases')
export class ReleaseEntity {
  @PrimaryColumn('text') project!: string;
  @PrimaryColumn('integer') number!: number;
  @Column('text') version!: string;
  @Column('text') state!: string;
  @Column(messageColumn(Release)) release!: Release;
}
