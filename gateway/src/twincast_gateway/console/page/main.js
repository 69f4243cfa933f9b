// One load of the page serves one caller, so nothing passes between two.

import { Account } from "./account/account.js";
import { byId } from "./dom.js";
import { Gateway } from "./gateway.js";
import { language, words } from "./words/index.js";
import { Workspace } from "./workspace.js";

document.documentElement.lang = language;
for (const node of document.querySelectorAll("[data-words]")) {
  node.textContent = words[node.dataset.words];
}

const account = new Account();
const { caller, workflows } = await account.signIn();
byId("caller").textContent = caller;
byId("sign-out").onclick = () => account.signOut();
byId("console").hidden = false;
new Workspace(new Gateway(account), caller, workflows);
