from raq2sql.cli import main

main()
