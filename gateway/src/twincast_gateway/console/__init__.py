"""The web console: a page of plain files in `page/`, and the few requests that it makes."""
