import { buildPipeline } from "chat-app";
import { createApp } from "./server.js";
import { Store } from "./store.js";

const pipeline = buildPipeline();
try {
  pipeline.checkVariables();
} catch (error) {
  console.error(error.message);
  process.exit(1);
}

const store = new Store(process.env.CHAT_DATABASE ?? "chat.db");
const server = createApp(pipeline, store);

server.listen(Number(process.env.PORT ?? 8000), "127.0.0.1", () => {
  console.log(`Listening on http://127.0.0.1:${server.address().port}`);
});

// A handler runs between queries. To be stopped inside one would leave the database locked.
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.on(signal, () => {
    store.close();
    process.exit();
  });
}
