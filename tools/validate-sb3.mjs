// Gives an .sb3 to the parser that Scratch opens every project with. If that refuses it, this prints why and fails.
import { readFileSync } from "node:fs";
import parse from "scratch-parser";

parse(readFileSync(process.argv[2]), false, (error) => {
  if (error) {
    console.error(error.sb3Errors ?? error);
    process.exitCode = 1;
  }
});
