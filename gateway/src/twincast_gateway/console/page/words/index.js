// The page's words, in the first of the browser's languages that it has.

import { en } from "./en.js";
import { ko } from "./ko.js";

const LANGUAGES = { en, ko };
const wanted = navigator.languages.map((tag) => tag.split("-")[0].toLowerCase());

export const language = wanted.find((each) => Object.hasOwn(LANGUAGES, each)) ?? "en";
export const words = LANGUAGES[language];
