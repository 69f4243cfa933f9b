const form = document.querySelector("form");
const controls = document.querySelector("fieldset");
const text = document.querySelector("#text");
const pictures = document.querySelector("#pictures");
const messages = document.querySelector("#messages");
const problem = document.querySelector("#problem");

// The conversation's id is in the address, so that a reload finds it again.
const conversation = new URLSearchParams(location.search).get("id") ?? crypto.randomUUID();
const query = new URLSearchParams({ id: conversation });
history.replaceState(null, "", `?${query}`);
const address = `/conversations/${encodeURIComponent(conversation)}`;

form.addEventListener("submit", (event) => {
  event.preventDefault();
  whileDisabled(send);
});
whileDisabled(showHistory);

async function whileDisabled(task) {
  controls.disabled = true;
  problem.textContent = "";
  try {
    await task();
  } catch (error) {
    problem.textContent = error.message;
  }
  controls.disabled = false;
  text.focus();
}

async function showHistory() {
  const response = await request();
  for (const { role, content } of await response.json()) show(role, content);
}

async function send() {
  const files = await Promise.all([...pictures.files].map(encode));
  const question = show("user", text.value, pictures.files);
  const answer = show("assistant", "");
  try {
    const response = await request({
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ text: text.value, files }),
    });
    await showAnswer(response, answer);
    form.reset();
  } catch (error) {
    // The server has stored neither. The text stays in the form, and a refused file does not.
    question.remove();
    answer.remove();
    pictures.value = "";
    throw error;
  }
}

async function showAnswer(response, answer) {
  for await (const event of jsonLines(response)) {
    if (event.type === "text_delta") answer.textContent += event.text;
    if (event.type === "text_reset") answer.textContent = "";
    if (event.type === "error") throw new Error(event.message);
    if (event.type === "done") return;
    answer.scrollIntoView({ block: "nearest" });
  }
  throw new Error("The answer broke off. Try again.");
}

function show(role, content, files = []) {
  const message = document.createElement("p");
  message.className = role;
  // Never innerHTML: a model writes whatever it is talked into.
  message.textContent = content;
  for (const file of files) {
    const image = Object.assign(new Image(), { src: URL.createObjectURL(file), alt: file.name });
    image.onload = image.onerror = () => URL.revokeObjectURL(image.src);
    message.append(image);
  }
  messages.append(message);
  message.scrollIntoView({ block: "nearest" });
  return message;
}

async function request(options) {
  const response = await fetch(address, options);
  if (response.status === 413) throw new Error("That is too large. Send up to 7 MB of pictures.");
  if (!response.ok) throw new Error(`The server answered with the status ${response.status}.`);
  return response;
}

async function* jsonLines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop();
    for (const line of lines) yield JSON.parse(line);
  }
}

function encode(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: reader.result.split(",")[1] ?? "" });
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
