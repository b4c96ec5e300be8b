#!/usr/bin/env python
"""The `nident` command, for use in a checkout."""

from nident_server.cli import main

if __name__ == "__main__":
    main()
