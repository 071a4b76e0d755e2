apiVersion: v2
name: yardmaster
description: A self-hosted board that starts coding agents, checks their work and merges it
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.27.0-0'
