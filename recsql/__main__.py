from recsql.cli import main

main()
