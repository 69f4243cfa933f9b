CREATE TABLE IF NOT EXISTS messages (
    id INTEGER PRIMARY KEY,
    conversation TEXT NOT NULL,
    role TEXT NOT NULL,
    content TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS messages_by_conversation ON messages (conversation);

CREATE TABLE IF NOT EXISTS plants (
    name TEXT PRIMARY KEY,
    price INTEGER NOT NULL,
    in_stock INTEGER NOT NULL
);
INSERT OR IGNORE INTO plants VALUES ('Boston fern', 14, 7), ('Monstera', 29, 3), ('Snake plant', 18, 0);
