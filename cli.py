"""Run the `graphqa` command from a checkout: `python cli.py --help`."""

from graphqa.commands.main import main

if __name__ == "__main__":
    main()
