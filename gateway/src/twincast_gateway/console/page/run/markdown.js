// Markdown as elements. The library only parses, so no string ever becomes markup.

import { cjkFriendly, MarkdownIt } from "../dist/markdown-it.js";
import { codeBlock, configured, element } from "../dom.js";
import { words } from "../words/index.js";

const parser = new MarkdownIt({ html: false, linkify: true }).use(cjkFriendly);
// "report.md" and "main.py" are more often files than hosts.
parser.linkify.set({ fuzzyLink: false });
parser.validateLink = (address) => /^(https?:\/\/|mailto:)/i.test(address);

/** Draws the text into `node`. Blocks that are as they were stay, and so does a selection there. */
export function drawMarkdown(node, text) {
  const blocks = [...fill(element("div"), parser.parse(text, {})).children];
  const changed = blocks.findIndex(
    (block, index) => !block.isEqualNode(node.children[index] ?? null),
  );
  const kept = changed < 0 ? blocks.length : changed;
  while (node.children.length > kept) node.lastChild.remove();
  for (const block of blocks.slice(kept)) node.append(block);
  return node;
}

function fill(root, tokens) {
  const open = [root];
  for (const token of tokens.filter(({ hidden }) => !hidden)) {
    const parent = open.at(-1);
    if (token.nesting < 0) open.pop();
    else if (token.nesting > 0) open.push(opened(parent, token));
    else if (token.type === "inline") fill(parent, token.children);
    else parent.append(leaf(token));
  }
  return root;
}

function opened(parent, token) {
  if (token.tag === "a") return parent.appendChild(link(token.attrGet("href")));
  // The page has the first two levels of headings.
  const tag = token.tag.replace(/^h(\d)$/, (_, level) => `h${Math.min(Number(level) + 2, 6)}`);
  const node = element(tag);
  if (token.attrGet("start") !== null) node.start = token.attrGet("start");
  if (token.attrGet("style")) node.style.textAlign = token.attrGet("style").split(":")[1];
  parent.append(tag === "table" ? configured(element("div.table", node), { tabIndex: 0 }) : node);
  return node;
}

function leaf(token) {
  switch (token.type) {
    case "code_inline":
      return element("code", token.content);
    case "code_block":
    case "fence":
      return codeBlock(token.content.replace(/\n$/, ""));
    case "softbreak":
    case "hardbreak":
    case "hr":
      return element(token.tag);
    // Loading it would tell its host whatever the model put into the address.
    case "image":
      return link(token.attrGet("src"), words.image(token.content));
    default:
      return token.content;
  }
}

function link(href, ...children) {
  const properties = { href, title: href, target: "_blank", rel: "noopener noreferrer" };
  return configured(element("a", ...children), properties);
}
