// One button for each demo user. It stores that user's token where the console keeps its own.

const STORED = "twincast-token";

const bar = document.createElement("aside");
bar.id = "demo-users";
bar.ariaLabel = "Demo users";
bar.append("Demo users");

for (const { name, role, token } of await (await fetch("/demo/users")).json()) {
  const button = bar.appendChild(document.createElement("button"));
  button.textContent = `${name}, ${role}`;
  button.ariaPressed = String(sessionStorage.getItem(STORED) === token);
  button.onclick = () => {
    sessionStorage.setItem(STORED, token);
    history.replaceState(null, "", location.pathname);
    location.reload();
  };
}
document.body.prepend(bar);
