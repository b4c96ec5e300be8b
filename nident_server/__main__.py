from nident_server.cli import main

main()
