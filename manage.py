#!/usr/bin/env python
from towards.cli import main

if __name__ == "__main__":
    main()
