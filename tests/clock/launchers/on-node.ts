import * as http from 'node:http';

let done: boolean = false;

http
  .createServer((request, response) => {
    const [, action, ms] = (request.url ?? '').split('/');
    // Compiled only now, while the clock stands.
    if (action === 'start') import('./later').then(({ later }) => later(+ms, () => (done = true)));
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ done }));
  })
  .listen(Number(process.env.PORT), '127.0.0.1');
