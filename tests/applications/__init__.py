"""A workflow's packages inside an application."""
