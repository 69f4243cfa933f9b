/** The Markdown parser of the gateway's console, as one module for a browser. */

import { build } from "esbuild";

export const MARKDOWN_FOLDER = "../gateway/src/twincast_gateway/console/page/dist";

// Without the plugin, `**50%**입니다` is not bold: CommonMark wants a space after the punctuation.
const ENTRY = `
  export { default as MarkdownIt } from "markdown-it";
  export { default as cjkFriendly } from "markdown-it-cjk-friendly";
`;

export async function bundleMarkdown(root) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    stdin: { contents: ENTRY, resolveDir: root },
    bundle: true,
    format: "esm",
    minify: true,
    metafile: true,
    write: false,
  });
  return { text: outputFiles[0].text, sources: Object.keys(metafile.inputs) };
}
