/** build.py writes it at the top of offline.js. */
declare const SITE: { version: string; files: string[] };
