/** All that the files which the compiler generates may take from the engine. */

export * from "../index.ts";
export { main } from "../serve/command.ts";
export { VERSION } from "../version.ts";
export { locateInterpreters, openEmbedded } from "./embedded.ts";
