// The files that go with the next input: chosen, dropped or pasted.

import { button, configured, element } from "../dom.js";
import { sizeInWords } from "../run/files.js";
import { words } from "../words/index.js";

export class Attachments {
  #rule;
  #notice;
  #unsent;
  node = configured(element("ul.attached"), { ariaLabel: words.attachedFiles });

  constructor(rule, unsent, notice) {
    this.#unsent = unsent;
    this.#rule = rule;
    this.#notice = notice;
    const chooser = configured(element("input"), { type: "file", multiple: rule.max > 1 });
    if (!rule.accept.includes("*/*")) chooser.accept = rule.accept.join(",");
    chooser.onchange = () => {
      this.#add([...chooser.files]);
      // Or choosing the same file again would be no change.
      chooser.value = "";
    };
    this.button = button("button.quiet", words.attach, () => chooser.click());
    this.#show(this.files);
  }

  get files() {
    return this.#unsent.files;
  }

  receiveFrom(form) {
    const receive = (event, { files }) => {
      if (files.length === 0) return;
      event.preventDefault();
      this.#add([...files]);
    };
    form.ondragover = (event) => {
      if (event.dataTransfer.types.includes("Files")) event.preventDefault();
    };
    form.ondrop = (event) => receive(event, event.dataTransfer);
    form.onpaste = (event) => {
      // A spreadsheet copies its cells both as text and as a picture.
      if (!event.clipboardData.types.includes("text/plain")) receive(event, event.clipboardData);
    };
  }

  remove(files) {
    this.#show(this.files.filter((file) => !files.includes(file)));
  }

  #add(files) {
    this.#notice.textContent = "";
    for (const file of files) {
      const obstacle = this.#obstacleTo(file);
      if (obstacle) this.#notice.textContent = `${words.notAttached(file.name)} ${obstacle}`;
      else this.#show([...this.files, file]);
    }
  }

  /** The type is left to the run, which tells it from the name and the bytes too. */
  #obstacleTo({ size }) {
    const { max, bytes, total_bytes: total } = this.#rule;
    if (this.files.length >= max) return words.mostFiles(max);
    if (size > bytes) return words.mostFileBytes(sizeInWords(bytes));
    const sum = this.files.reduce((sum, file) => sum + file.size, size);
    return sum > total ? words.mostTotalBytes(sizeInWords(total)) : null;
  }

  #show(files) {
    this.#unsent.files = files;
    this.node.replaceChildren(...files.map((file) => this.#item(file)));
  }

  #item(file) {
    const remove = button("button.quiet", "×", () => {
      this.remove([file]);
      this.button.focus();
    });
    remove.ariaLabel = words.remove(file.name);
    return element("li", file.name, element("small", sizeInWords(file.size)), remove);
  }
}

/** The file as the gateway takes it. */
export function encoded(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => {
      const data = file.size > 0 ? reader.result.slice(reader.result.lastIndexOf(",") + 1) : "";
      resolve({ name: file.name, media_type: file.type, data });
    };
    reader.onerror = () => reject(new Error(words.unreadable(file.name)));
    reader.readAsDataURL(file);
  });
}
