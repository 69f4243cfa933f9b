// The application's own tables: its conversations and its plants.

import { readFileSync } from "node:fs";
// Node 20 has no node:sqlite. This one needs no compiler and downloads nothing when it is installed.
import sqlite from "node-sqlite3-wasm";

const SCHEMA = new URL("../schema.sql", import.meta.url);

export class Store {
  #database;

  constructor(path) {
    this.#database = new sqlite.Database(path);
    this.#database.exec(readFileSync(SCHEMA, "utf8"));
  }

  history(conversation) {
    const query = "SELECT role, content FROM messages WHERE conversation = ? ORDER BY id";
    return this.#database.all(query, [conversation]);
  }

  addTurn(conversation, question, answer) {
    this.#database.run(
      "INSERT INTO messages (conversation, role, content) VALUES (?, 'user', ?), (?, 'assistant', ?)",
      [conversation, question, conversation, answer],
    );
  }

  findPlants(name) {
    const query = "SELECT name, price, in_stock FROM plants WHERE instr(lower(name), ?)";
    return this.#database.all(query, [name.toLowerCase().replace(/s$/, "")]);
  }

  close() {
    this.#database.close();
  }
}
