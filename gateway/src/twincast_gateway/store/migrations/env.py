"""Alembic's entry point. The gateway hands it a connection that holds the schema's lock."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
