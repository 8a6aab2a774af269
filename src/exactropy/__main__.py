from exactropy.cli.main import main

main()
