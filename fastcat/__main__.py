from fastcat.cli import main

main()
