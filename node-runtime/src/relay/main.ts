import { main } from "./command.ts";

// If Node runs out of work before `main` has ended, that is no success.
process.exitCode = 1;
main(process.argv.slice(2)).then((code) => {
  process.exitCode = code;
});
