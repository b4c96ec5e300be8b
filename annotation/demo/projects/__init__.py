"""One module for each sample project. See `annotation.demo.building`."""
