// Answers every request. After `/throw` it dies of an error with a long stack, and `/log` only logs one.
import http from 'node:http';

Error.stackTraceLimit = 60;

/** @param {number} depth @returns {never} */
function descend(depth) {
  if (depth > 0) descend(depth - 1);
  throw new Error('no such seat');
}

http
  .createServer((request, response) => {
    if (request.url === '/log') console.error(new Error('caught, with token=0123456789'));
    if (request.url === '/throw') response.on('finish', () => setTimeout(descend, 20, 50));
    response.end();
  })
  .listen(Number(process.env.PORT), '127.0.0.1');
