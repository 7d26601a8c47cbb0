import sys

from balloon_app.cli.arguments import main

if __name__ == "__main__":
    sys.exit(main())
