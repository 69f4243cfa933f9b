// A run's page: shown where it can reach nothing, and saved on request.

import { button, configured, element } from "../dom.js";
import { words } from "../words/index.js";
import { download } from "./files.js";

const LONGEST_FILE_NAME = 60;

export function report({ title, content }) {
  // Not srcdoc: a page written here would inherit the console's policy, which runs no script.
  const frame = configured(element("iframe"), {
    sandbox: "allow-scripts allow-downloads allow-modals",
    src: "frame.html",
    title,
  });
  // A sandboxed frame has no origin to name.
  frame.onload = () => frame.contentWindow.postMessage({ title, content }, "*");
  const enlarge = button("button.quiet", words.fullScreen, () => frame.requestFullscreen());
  const keep = button("button", words.download, () => save(title, content));
  const name = element("b", title);
  const caption = element("figcaption", name, document.fullscreenEnabled && enlarge, keep);
  return element("figure.report", caption, frame);
}

function save(title, content) {
  const parts = title.match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["report"];
  const stem = [...parts.join("-")].slice(0, LONGEST_FILE_NAME).join("");
  download(`${stem}.html`, content);
}
