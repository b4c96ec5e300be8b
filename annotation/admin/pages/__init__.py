"""One module for each page of a project. See `annotation.admin.page`."""
