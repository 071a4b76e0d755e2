import compression from 'compression';
import express, { type ErrorRequestHandler, type Router } from 'express';
import { join } from 'node:path';
import { Refusal } from '#refusal';
import { sendRefusal } from './http-body.js';

/** Serves the built web app. The files hold no data, so they need no login. */
export function webRoutes(root: string): Router {
  const missing: ErrorRequestHandler = (_error, request, response, next) => {
    if (response.headersSent) return next('router');
    const sentence = `There is nothing at ${request.path}; reload the page, or in a checkout build the web app with \`npm start\`.`;
    sendRefusal(response, new Refusal('NOT_FOUND', 'NO_FILE', sentence));
  };
  // An asset's name holds a hash of its content, so it never changes.
  const assets = { immutable: true, maxAge: '1y', fallthrough: false, redirect: false };
  return express
    .Router()
    .use(compression())
    .use('/assets', express.static(join(root, 'assets'), assets))
    .use(express.static(root, { index: false, redirect: false }))
    .get('/{*route}', (_request, response) => {
      response.sendFile('index.html', { root, headers: { 'cache-control': 'no-cache' } });
    })
    .use(missing);
}
