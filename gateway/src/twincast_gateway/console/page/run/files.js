// A file that a run returned. Whatever its type, it is only ever saved.

import { button, configured, element } from "../dom.js";
import { words } from "../words/index.js";

const DOWNLOAD_MILLISECONDS = 60_000;

export function file({ title, media_type: type, content }) {
  const size = (content.length / 4) * 3 - (content.slice(-2).split("=").length - 1);
  const facts = element("small", `${type} · ${sizeInWords(size)}`);
  const keep = button("button", words.download, () => download(title, bytesOf(content)));
  keep.ariaLabel = words.downloadFile(title);
  return element("div.file", element("p", element("b", title), facts), keep);
}

export function download(name, content) {
  // With its own type, this address would open HTML or SVG with the console's origin.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  configured(element("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
}

export function sizeInWords(bytes) {
  if (bytes < 2 ** 10) return `${bytes} B`;
  const [unit, name] = bytes < 2 ** 20 ? [2 ** 10, "KiB"] : [2 ** 20, "MiB"];
  return `${Number((bytes / unit).toFixed(1))} ${name}`;
}

function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}
