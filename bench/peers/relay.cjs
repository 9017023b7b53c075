// The least that a proxy with a log can do: put each request on disk, then pass it on.
const { spawn } = require('node:child_process');
const { fdatasyncSync, openSync, writeSync } = require('node:fs');

const [file, program, ...args] = process.argv.slice(2);
const log = openSync(file, 'a');
const server = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
process.stdin.on('data', (request) => {
  writeSync(log, request);
  fdatasyncSync(log);
});
process.stdin.pipe(server.stdin);
server.stdout.pipe(process.stdout);
