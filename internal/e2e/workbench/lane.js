// Runs the suites that are named as arguments in this one process, so that they share a browser and a service.
const suites = process.argv.slice(2);
await Promise.all(suites.map((suite) => import(`./${suite}.test.js`)));
